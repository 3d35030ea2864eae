// Holds a block back before it writes one place, to see whether the others can finish without it.
// A table of its own beside that of control_abi.hpp, under the same rules.
#pragma once

namespace scanlab::emulator::abi {

struct hold_v1 {
  /// In each launch from now on, a warp that is about to write this address waits until all other
  /// blocks have finished, or can get no further.
  void (*begin)(const void* device_address);
  /// Where other blocks were left waiting, as "file:line"; empty if they all finished. The text
  /// lasts until the next `begin`.
  const char* (*end)();
};

inline constexpr const char* hold_symbol = "scanlab_emulator_control_v1_hold";

}  // namespace scanlab::emulator::abi
