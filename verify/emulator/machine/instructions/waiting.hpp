// What the rest of the machine needs of collectives and barriers. A thread that exits is no longer
// waited for, so an exit may complete either.
#pragma once

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

class decoder;

/// The lanes that wait in the same collective as this path: the same operation, with the same mask.
lane_mask lanes_meeting(const warp_state& warp, const path& held);

void complete_collectives(warp_state& warp);
void complete_barriers_after_exit(warp_state& warp);

semantics decode_syncwarp(decoder& input);

}  // namespace scanlab::emulator
