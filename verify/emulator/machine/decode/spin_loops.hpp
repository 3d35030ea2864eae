// Finds the loops in which a thread may wait for another, and the registers that say whether a
// round of one made any progress. A count of attempts, or a back-off that feeds only `nanosleep`,
// is no progress: nothing that the loop does depends on it.
#pragma once

#include <vector>

#include "verify/emulator/machine/decode/registers.hpp"

namespace scanlab::emulator {

/// Marks each loop's first instruction, and appends to `loops`. Their `state` still numbers PTX's
/// own registers.
void find_spin_loops(draft_function& function, const flow_graph& graph, const liveness& live,
                     bool recursive, std::vector<spin_loop>& loops);

}  // namespace scanlab::emulator
