// When nothing can run, says who waits for what.
#pragma once

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

struct grid_progress {
  u64 started = 0;
  u64 highest_started = 0;
};

/// Tells the observers, and throws kernel_hang.
[[noreturn]] void report_hang(const launch_state& run, std::vector<const block_state*> resident,
                              const grid_progress& progress);

}  // namespace scanlab::emulator
