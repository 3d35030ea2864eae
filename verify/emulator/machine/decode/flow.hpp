// A function's control-flow graph, its loops, and the order in which diverged lanes should run.
//
// That order is topological once the back edges are gone, and keeps each loop in one piece. If the
// lanes that are earliest in it always run first, lanes meet again after an `if` and after a loop,
// wherever the compiler happened to put the blocks.
#pragma once

#include <vector>

#include "verify/emulator/machine/decode/draft.hpp"

namespace scanlab::emulator {

struct basic_block {
  u32 begin = 0;  ///< Its instructions are [begin, end) of the function's code.
  u32 end = 0;
  std::vector<u32> successors;
  std::vector<u32> predecessors;
};

struct flow_loop {
  u32 header = 0;
  std::vector<u32> blocks;
  bool single_entry = true;
};

struct flow_graph {
  std::vector<basic_block> blocks;
  std::vector<u32> order;  ///< Every block that can be reached, in running order.
  std::vector<flow_loop> loops;
};

flow_graph analyse_flow(const draft_function& function);

}  // namespace scanlab::emulator
