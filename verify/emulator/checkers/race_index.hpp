// Finds out whether two threads met at one place only because an index outgrew 32 bits.
#pragma once

#include "verify/emulator/checkers/race_report.hpp"

namespace scanlab::emulator {

/// It works out both addresses again, from the threads' indices and the kernel's arguments. False
/// if an address comes from anything else, such as a load or a loop.
bool index_wrapped(const race& found);

}  // namespace scanlab::emulator
