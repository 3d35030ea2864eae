// Each lane has its own place in the program. Lanes at the same place form a path, and one path of
// a warp runs at a time. A warp that has not diverged has no other path, and pays for none of this.
#pragma once

#include <algorithm>

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

// These three take lanes out of the running path, during an instruction.

/// The lanes are gone.
inline void drop(warp_state& warp, lane_mask lanes) {
  warp.lanes &= ~lanes;
  if (warp.lanes != 0) return;
  warp.following = warp.next;
  warp.rank_limit = 0;
}

/// The lanes go on at `to`.
inline void divert(warp_state& warp, lane_mask lanes, const ptx_instruction& to) {
  if (lanes == warp.lanes) {
    warp.following = &to;
    return;
  }
  warp.others.emplace_back() = {&to, lanes, path_status::ready, warp.next->rank};
  warp.rank_limit = std::min(warp.rank_limit, to.rank);
  drop(warp, lanes);
}

/// The lanes stay at the current instruction.
inline void hold(warp_state& warp, lane_mask lanes, path_status status, u32 awaits = 0) {
  warp.others.emplace_back() = {warp.next, lanes, status, warp.from_rank, awaits};
  drop(warp, lanes);
}

/// Lets a held path go on, past the instruction that it waited at.
inline void release(warp_state& warp, path& held) {
  held.status = path_status::ready;
  held.from_rank = held.at->rank;
  ++held.at;
  warp.rank_limit = std::min(warp.rank_limit, held.at->rank);
}

/// After paths of a warp have become ready: lets the scheduler choose it again.
void make_runnable(warp_state& warp);

/// Runs the warp for one turn, and returns the instructions that it ran.
u32 run_turn(warp_state& warp, u32 steps, bool stop_before_synchronising);

}  // namespace scanlab::emulator
