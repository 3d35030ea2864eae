// Gives a user's test program a device. A program that calls this function starts, before its main,
// by looking for a GPU, and without one starts again on the emulator. So any main will do.
#pragma once

namespace scanlab::detail::kit {

/// Throws std::runtime_error if the program's other work on the device has left a fault.
void require_no_earlier_fault();

}  // namespace scanlab::detail::kit
