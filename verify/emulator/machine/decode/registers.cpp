#include "verify/emulator/machine/decode/registers.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

namespace scanlab::emulator {
namespace {

constexpr u32 nothing = UINT32_MAX;

void extend(liveness::interval& interval, u32 rank) {
  interval.first = std::min(interval.first, rank);
  interval.last = std::max(interval.last, rank);
}

/// For each register, the blocks that read it before writing it, and those that overwrite it.
struct register_uses {
  std::vector<std::vector<u32>> read_first;
  std::vector<std::vector<u32>> overwritten;
};

register_uses find_uses(const draft_function& function, const flow_graph& graph, liveness& live) {
  register_uses uses;
  uses.read_first.resize(function.registers.size());
  uses.overwritten.resize(function.registers.size());
  for (const u32 block : graph.order) {
    const auto has_block = [&](const std::vector<u32>& list) {
      return !list.empty() && list.back() == block;
    };
    for (u32 i = graph.blocks[block].begin; i < graph.blocks[block].end; ++i) {
      const draft_instruction& draft = function.code[i];
      draft.each_register_read([&](u32 reg) {
        extend(live.intervals[reg], draft.instruction.rank);
        if (!has_block(uses.overwritten[reg]) && !has_block(uses.read_first[reg])) {
          uses.read_first[reg].push_back(block);
        }
      });
      draft.each_register_written([&](u32 reg) {
        extend(live.intervals[reg], draft.instruction.rank);
        if (!draft.guarded() && !has_block(uses.overwritten[reg])) {
          uses.overwritten[reg].push_back(block);
        }
      });
    }
  }
  return uses;
}

/// A row keeps its shape for good. Lanes may be at different instructions, and a predicate's bit or
/// a wide register's word lies elsewhere in a row than the same lane's narrow word.
enum shape : u8 { predicate_shape, narrow_shape, wide_shape, shape_count };

shape shape_of(const ptx_operand& reg) {
  if (reg.kind == operand_kind::predicate) return predicate_shape;
  return reg.bytes == sizeof(u64) ? wide_shape : narrow_shape;
}

void renumber(draft_function& function) {
  const auto to_row = [&](ptx_operand& operand) {
    if (operand.is_register()) operand.index = function.registers[operand.index].index;
  };
  for (draft_instruction& draft : function.code) {
    to_row(draft.instruction.guard);
    for (auto* operands : {&draft.destinations, &draft.sources, &draft.addresses}) {
      std::ranges::for_each(*operands, to_row);
    }
  }
}

}  // namespace

/// Walks back from each use to the writes that can reach it.
liveness analyse_liveness(const draft_function& function, const flow_graph& graph) {
  liveness live;
  live.intervals.resize(function.registers.size());
  live.live_at_loop.resize(graph.loops.size());
  register_uses uses = find_uses(function, graph, live);

  std::vector<u32> loop_of_header(graph.blocks.size(), nothing);
  for (u32 loop = 0; loop < graph.loops.size(); ++loop) {
    loop_of_header[graph.loops[loop].header] = loop;
  }
  std::vector<u32> overwrites(graph.blocks.size(), nothing);
  std::vector<u32> live_on_entry(graph.blocks.size(), nothing);
  for (u32 reg = 0; reg < function.registers.size(); ++reg) {
    for (const u32 block : uses.overwritten[reg]) overwrites[block] = reg;
    for (std::vector<u32>& pending = uses.read_first[reg]; !pending.empty();) {
      const u32 block = pending.back();
      pending.pop_back();
      if (std::exchange(live_on_entry[block], reg) == reg) continue;
      extend(live.intervals[reg], function.code[graph.blocks[block].begin].instruction.rank);
      if (loop_of_header[block] != nothing) live.live_at_loop[loop_of_header[block]].push_back(reg);
      for (const u32 earlier : graph.blocks[block].predecessors) {
        extend(live.intervals[reg], function.code[graph.blocks[earlier].end - 1].instruction.rank);
        if (overwrites[earlier] != reg) pending.push_back(earlier);
      }
    }
  }
  return live;
}

/// Linear scan (Poletto and Sarkar, 1999), with as many rows as it takes.
std::vector<ptx_operand> assign_rows(draft_function& function, const liveness& live,
                                     u32& next_row) {
  std::vector<u32> by_start(function.registers.size());
  std::iota(by_start.begin(), by_start.end(), 0);
  std::ranges::sort(by_start, {},
                    [&](u32 reg) { return std::pair(live.intervals[reg].first, reg); });

  using occupied_row = std::pair<u32, u32>;  // The last rank at which it is in use, and the row.
  std::array<std::priority_queue<occupied_row, std::vector<occupied_row>, std::greater<>>,
             shape_count>
      rows;
  std::vector<ptx_operand> distinct;
  for (const u32 number : by_start) {
    ptx_operand& reg = function.registers[number];
    const shape form = shape_of(reg);
    if (!rows[form].empty() && rows[form].top().first < live.intervals[number].first) {
      reg.index = rows[form].top().second;
      rows[form].pop();
    } else {
      reg.index = std::exchange(next_row, next_row + (form == wide_shape ? 2 : 1));
      distinct.push_back(reg);
      if (form == narrow_shape) distinct.back().bytes = sizeof(u32);
    }
    rows[form].emplace(live.intervals[number].last, reg.index);
  }
  renumber(function);
  return distinct;
}

}  // namespace scanlab::emulator
