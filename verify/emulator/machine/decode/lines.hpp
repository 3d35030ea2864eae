// The source lines behind PTX. An instruction belongs to its own line, and to the line of each call
// that it was inlined through.
#pragma once

#include "verify/emulator/machine/kernel.hpp"
#include "verify/emulator/machine/line_counts.hpp"
#include "verify/emulator/ptx/syntax.hpp"

namespace scanlab::emulator {

/// Enters every line that has code, of kernels that were never launched too.
void list_lines_of(const ptx::module_outline& module, line_counts& counts);

/// Adds to each line the runs of its busiest instruction, and counts afresh from then on.
void take_runs_of(const ptx_kernel& kernel, line_counts& counts);

}  // namespace scanlab::emulator
