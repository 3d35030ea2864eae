#include "verify/emulator/machine/decode/flow.hpp"

#include <algorithm>

#include "verify/emulator/machine/errors.hpp"

namespace scanlab::emulator {
namespace {

constexpr u32 unreached = UINT32_MAX;
constexpr std::size_t max_loop_depth = 256;

bool falls_through(const draft_instruction& draft) {
  using enum ptx_opcode;
  const ptx_opcode opcode = draft.instruction.opcode;
  return draft.guarded() ||
         (opcode != bra && opcode != brx && opcode != ret && opcode != exit && opcode != trap);
}

std::vector<basic_block> find_blocks(const std::vector<draft_instruction>& code) {
  std::vector<bool> starts_block(code.size() + 1);
  starts_block[0] = true;
  for (u32 i = 0; i < code.size(); ++i) {
    for (const u32 target : code[i].targets) starts_block[target] = true;
    if (!code[i].targets.empty() || !falls_through(code[i])) starts_block[i + 1] = true;
  }
  std::vector<basic_block> blocks;
  std::vector<u32> block_of(code.size());
  for (u32 i = 0; i < code.size(); ++i) {
    if (starts_block[i]) blocks.push_back({.begin = i});
    blocks.back().end = i + 1;
    block_of[i] = static_cast<u32>(blocks.size() - 1);
  }
  for (u32 b = 0; b < blocks.size(); ++b) {
    const draft_instruction& last = code[blocks[b].end - 1];
    for (const u32 target : last.targets) blocks[b].successors.push_back(block_of[target]);
    if (falls_through(last)) blocks[b].successors.push_back(b + 1);
  }
  return blocks;
}

std::vector<u32> reverse_postorder(const std::vector<basic_block>& blocks) {
  struct visit {
    u32 block;
    std::size_t successors_done;
  };
  std::vector<u32> order;
  std::vector<bool> seen(blocks.size());
  std::vector<visit> stack{{0, 0}};
  seen[0] = true;
  while (!stack.empty()) {
    visit& top = stack.back();
    const std::vector<u32>& successors = blocks[top.block].successors;
    if (top.successors_done == successors.size()) {
      order.push_back(top.block);
      stack.pop_back();
    } else if (const u32 next = successors[top.successors_done++]; !seen[next]) {
      seen[next] = true;
      stack.push_back({next, 0});
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// The blocks that reach a back edge to `header` without passing it. None if there is no such edge.
flow_loop loop_at(const flow_graph& graph, u32 header, const std::vector<u32>& position,
                  std::vector<u32>& member_of) {
  flow_loop loop{.header = header};
  std::vector<u32> pending;
  for (const u32 from : graph.blocks[header].predecessors) {
    if (position[from] >= position[header]) pending.push_back(from);
  }
  if (pending.empty()) return loop;
  member_of[header] = header;
  loop.blocks.push_back(header);
  while (!pending.empty()) {
    const u32 block = pending.back();
    pending.pop_back();
    if (position[block] < position[header]) {
      loop.single_entry = false;
    } else if (member_of[block] != header) {
      member_of[block] = header;
      loop.blocks.push_back(block);
      const std::vector<u32>& earlier = graph.blocks[block].predecessors;
      pending.insert(pending.end(), earlier.begin(), earlier.end());
    }
  }
  return loop;
}

}  // namespace

flow_graph analyse_flow(const draft_function& function) {
  flow_graph graph{.blocks = find_blocks(function.code)};
  graph.order = reverse_postorder(graph.blocks);
  std::vector<u32> position(graph.blocks.size(), unreached);
  for (u32 i = 0; i < graph.order.size(); ++i) {
    const u32 block = graph.order[i];
    position[block] = i;
    for (const u32 next : graph.blocks[block].successors) {
      graph.blocks[next].predecessors.push_back(block);
    }
  }

  // A block sorts by the positions of the loops around it, outermost first, and then by its own.
  std::vector<std::vector<u32>> sort_key(graph.blocks.size());
  std::vector<u32> member_of(graph.blocks.size(), unreached);
  for (const u32 block : graph.order) {
    if (sort_key[block].size() > max_loop_depth) {
      throw unsupported(
          "loops nest more than 256 deep at PTX line " +
          std::to_string(function.code[graph.blocks[block].begin].instruction.ptx_line));
    }
    flow_loop loop = loop_at(graph, block, position, member_of);
    for (const u32 member : loop.blocks) sort_key[member].push_back(position[block]);
    sort_key[block].push_back(position[block]);
    if (!loop.blocks.empty()) graph.loops.push_back(std::move(loop));
  }
  std::ranges::sort(graph.order, [&](u32 a, u32 b) { return sort_key[a] < sort_key[b]; });
  return graph;
}

}  // namespace scanlab::emulator
