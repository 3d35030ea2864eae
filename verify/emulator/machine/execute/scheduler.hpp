// Runs a grid: starts blocks and hands out turns as a strategy chooses, until every block has
// finished, nothing can run, or the steps are spent.
#pragma once

#include <memory>

#include "verify/emulator/machine/execute/state.hpp"
#include "verify/emulator/machine/strategy.hpp"

namespace scanlab::emulator {

/// The shared memory of a block, red zones included.
u64 shared_bytes_of(const ptx_kernel& kernel, u64 dynamic_bytes);
/// The host memory that one resident block takes.
u64 footprint_of(const ptx_kernel& kernel, u32 warps, u64 dynamic_shared_bytes);

class grid_run {
 public:
  grid_run() = default;
  grid_run(const grid_run&) = delete;
  grid_run& operator=(const grid_run&) = delete;
  virtual ~grid_run() = default;

  /// Where nothing can run, it reports a hang unless it may pause.
  virtual launch_progress advance(bool may_pause) = 0;
};

std::unique_ptr<grid_run> schedule_grid(launch_state& run, schedule_strategy& strategy);

}  // namespace scanlab::emulator
