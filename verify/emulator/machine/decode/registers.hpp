// PTX has a fresh register for nearly every result: thousands in a CUB kernel. Those that are never
// live together are given the same row, which keeps a warp's registers within the host's cache.
#pragma once

#include <vector>

#include "verify/emulator/machine/decode/flow.hpp"

namespace scanlab::emulator {

/// Rows 0 and 1 take what is written to the sink `_`.
inline constexpr u32 sink_rows = 2;

struct liveness {
  /// The ranks between which a register may hold something that is read later.
  struct interval {
    u32 first = UINT32_MAX;
    u32 last = 0;
  };

  std::vector<interval> intervals;
  std::vector<std::vector<u32>> live_at_loop;  ///< At each loop's header.
};

/// The instructions must have their ranks.
liveness analyse_liveness(const draft_function& function, const flow_graph& graph);

/// Takes rows from `next_row` on, and renumbers the code and `function.registers` by them.
/// Returns one operand for each distinct register that is left.
std::vector<ptx_operand> assign_rows(draft_function& function, const liveness& live, u32& next_row);

}  // namespace scanlab::emulator
