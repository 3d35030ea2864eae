// PTX treats a volatile access as a relaxed atomic, so by its letter none races with another. That
// is right for a flag, and hides the faults of code that passes data so. This tells the two apart.
#pragma once

#include "verify/emulator/checkers/race_report.hpp"

namespace scanlab::emulator {

/// For two atomic or volatile accesses to `location` that conflict, and that nothing orders.
bool misuses_volatile(const race& found, std::uint64_t location);

}  // namespace scanlab::emulator
