// Runs a grid: starts blocks and hands out turns as a strategy chooses, until every block has
// finished, nothing can run, or the steps are spent.
#pragma once

#include "verify/emulator/machine/execute/state.hpp"
#include "verify/emulator/machine/strategy.hpp"

namespace scanlab::emulator {

/// The shared memory of a block, red zones included.
u64 shared_bytes_of(const ptx_kernel& kernel, u64 dynamic_bytes);
/// The host memory that one resident block takes.
u64 footprint_of(const ptx_kernel& kernel, u32 warps, u64 dynamic_shared_bytes);

void run_grid(launch_state& run, schedule_strategy& strategy);

}  // namespace scanlab::emulator
