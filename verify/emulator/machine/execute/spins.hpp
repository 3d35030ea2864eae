// Parks lanes that spin in vain, and wakes them when that may have changed.
//
// A round of a loop is in vain if it ends in the state in which it began, and changed no memory.
// As long as the words that it read keep their values, every further round is the same one again.
// So parking loses no behaviour, and a kernel in which everything is parked or blocked has hung.
#pragma once

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

/// Asked when the running path is at the top of a spin loop.
bool spins_in_vain(warp_state& warp);

// What the running instruction did. Call these only while `warp.recording` is not 0.
/// `values` holds what lane l saw at byte l * size; null if that is what memory holds.
void record_reads(warp_state& warp, const memory_access& access, const std::byte* values);
void record_change(warp_state& warp, lane_mask lanes);
/// The lanes met each other in a collective, or with `beyond_warp`, a barrier or the clock.
void record_meeting(warp_state& warp, lane_mask lanes, bool beyond_warp);

/// The lanes did something that another round would do again, such as a write or a printf.
inline void note_change(warp_state& warp, lane_mask lanes) {
  warp.run->progressed = true;
  if (warp.recording != 0) record_change(warp, lanes);
}

/// Wakes the paths that would now read something new.
void wake_on_changed_memory(launch_state& run);
/// Wakes the paths whose rounds depend on more than memory. False if there are none.
bool wake_outward_spins(launch_state& run);
/// Wakes all, and forgets every pointer into global memory. For when some is freed.
void forget_allocations(launch_state& run);

}  // namespace scanlab::emulator
