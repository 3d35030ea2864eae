#include "verify/emulator/machine/decode/spin_loops.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "verify/emulator/machine/instructions/special_registers.hpp"

namespace scanlab::emulator {
namespace {

using loop_body = std::vector<const draft_instruction*>;

bool has_any(const loop_body& body, std::initializer_list<ptx_opcode> opcodes) {
  return std::ranges::any_of(body, [&](const draft_instruction* draft) {
    return std::ranges::find(opcodes, draft->instruction.opcode) != opcodes.end();
  });
}

/// Does it do more than compute its own lane's registers?
bool has_effect(const draft_instruction& draft) {
  const ptx_opcode opcode = draft.instruction.opcode;
  if (opcode == ptx_opcode::nanosleep || opcode == ptx_opcode::hint) return false;
  return draft.destinations.empty() || !draft.addresses.empty() ||
         (opcode >= ptx_opcode::bar && opcode <= ptx_opcode::activemask);
}

/// The registers that the loop writes, and on which its effects depend.
std::unordered_set<u32> registers_that_matter(const loop_body& body) {
  // The carry flag passes values on outside the registers, so with it anything may matter.
  const bool uses_carry = has_any(body, {ptx_opcode::addc, ptx_opcode::subc, ptx_opcode::madc});
  std::unordered_map<u32, loop_body> writers;
  loop_body pending;
  for (const draft_instruction* draft : body) {
    draft->each_register_written([&](u32 reg) { writers[reg].push_back(draft); });
    if (uses_carry || has_effect(*draft)) pending.push_back(draft);
  }
  std::unordered_set<u32> matter;
  while (!pending.empty()) {
    const draft_instruction* draft = pending.back();
    pending.pop_back();
    draft->each_register_read([&](u32 reg) {
      const auto written = writers.find(reg);
      if (written == writers.end() || !matter.insert(reg).second) return;
      pending.insert(pending.end(), written->second.begin(), written->second.end());
    });
  }
  return matter;
}

bool polls(const draft_instruction* draft) {
  return draft->instruction.synchronising && !draft->destinations.empty();
}

bool may_wait(const loop_body& body) {
  const auto reads_clock = [](const draft_instruction* draft) {
    return std::ranges::any_of(draft->sources, is_clock);
  };
  using enum ptx_opcode;
  return std::ranges::any_of(body, polls) || has_any(body, {fence, call, nanosleep, bar}) ||
         std::ranges::any_of(body, reads_clock);
}

}  // namespace

void find_spin_loops(draft_function& function, const flow_graph& graph, const liveness& live,
                     bool recursive, std::vector<spin_loop>& loops) {
  for (std::size_t number = 0; number < graph.loops.size(); ++number) {
    const flow_loop& loop = graph.loops[number];
    spin_loop spin;
    loop_body body;
    for (const u32 block : loop.blocks) {
      for (u32 i = graph.blocks[block].begin; i < graph.blocks[block].end; ++i) {
        body.push_back(&function.code[i]);
        spin.last_rank = std::max(spin.last_rank, function.code[i].instruction.rank);
      }
    }
    // In these, a lane at the header cannot tell one visit to the loop from another.
    if (!loop.single_entry || (recursive && has_any(body, {ptx_opcode::call}))) continue;

    const std::unordered_set<u32> matter = registers_that_matter(body);
    for (const u32 reg : live.live_at_loop[number]) {
      if (!matter.contains(reg)) continue;
      spin.state.push_back(function.registers[reg]);
      spin.state.back().index = reg;
    }
    // A loop with no state at all is what is left of a wait whose load the compiler hoisted.
    if (!spin.state.empty() && !may_wait(body)) continue;
    spin.polls = std::ranges::any_of(body, polls);
    loops.push_back(std::move(spin));
    function.code[graph.blocks[loop.header].begin].instruction.loop =
        static_cast<u32>(loops.size());
  }
}

}  // namespace scanlab::emulator
