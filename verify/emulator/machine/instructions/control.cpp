// Branches, calls and exits.
//
// Each lane has a stack of its own for where to return to. Registers need no saving, as every
// function has its own, unless the function can be entered again before it returns.
#include <algorithm>

#include "verify/emulator/machine/decode/symbols.hpp"
#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/execute/paths.hpp"
#include "verify/emulator/machine/instructions/builtins.hpp"
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/waiting.hpp"

namespace scanlab::emulator {
namespace {

const ptx_instruction& code_at(const warp_state& warp, u64 index) {
  return warp.run->kernel->code[index];
}

void branch(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  divert(warp, lanes, code_at(warp, instruction.target));
}

/// The first source is an index into the others, which are places in the code.
void branch_by_table(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const std::span<const ptx_operand> table = instruction.sources.subspan(1);
  each_group(warp, instruction.sources[0], lanes, [&](lane_mask group, u64 index) {
    if (index >= table.size()) {
      raise_fault(warp, fault_kind::illegal_instruction, group,
                  "a branch past the end of its table");
    }
    divert(warp, group, code_at(warp, table[index].value));
  });
}

void grow_stack(warp_state& warp, std::size_t needed) {
  const std::size_t stride = round_up(needed + needed / 2, argument_alignment);
  std::vector<std::byte> grown(stride * warp_size, unset_byte);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    std::copy_n(warp.stack.data() + lane * warp.stack_stride, warp.stack_stride,
                grown.data() + lane * stride);
  }
  warp.stack = std::move(grown);
  warp.stack_stride = stride;
}

/// The least that a call adds to the stack on a GPU: the callee's local variables, and the address
/// to return to. Only recursion counts, since the driver makes room for any other chain of calls.
u32 stack_cost(const ptx_function& callee) {
  if (!callee.recursive) return 0;
  u32 bytes = sizeof(u64);
  for (const ptx_variable& local : callee.locals) bytes += local.size;
  return bytes;
}

/// Frames here also hold arguments and every register. This bounds the host's memory for them.
std::size_t room_for_frames(const launch_state& run) {
  constexpr std::size_t least_room = std::size_t{64} << 10U;
  constexpr std::size_t bytes_for_each_on_gpu = 16;
  return run.kernel->stack_bytes + least_room + bytes_for_each_on_gpu * run.options.stack_limit;
}

/// A call saves the callee's registers if it must, and then one word: its own index in the low
/// half, and the cost of the stack so far in the high half.
void enter(warp_state& warp, const ptx_instruction& call, lane_mask lanes,
           const ptx_function& callee) {
  const launch_state& run = *warp.run;
  warp.call_stacks.resize(warp_size);
  for (const unsigned lane : each_lane(lanes)) {
    std::vector<u64>& saved = warp.call_stacks[lane];
    const u64 cost = (saved.empty() ? 0 : saved.back() >> 32U) + stack_cost(callee);
    if (callee.recursive) {
      for (const ptx_operand& reg : callee.registers) saved.push_back(warp.value(reg, lane));
    }
    saved.push_back(cost << 32U | run.kernel->index_of(call));
    warp.frame[lane] += call.function->frame_bytes;
    const std::size_t needed = warp.frame[lane] + callee.frame_bytes + callee.outgoing_bytes;
    if (cost > run.kernel->stack_bytes + run.options.stack_limit ||
        needed + saved.size() * sizeof(u32) > room_for_frames(run)) {
      raise_fault(warp, fault_kind::stack_overflow, lane_bit(lane),
                  "stack overflow: calls to " + demangle(callee.name) + " need more than " +
                      counted(run.options.stack_limit, "byte"));
    }
    if (needed > warp.stack_stride) grow_stack(warp, needed);
  }
  notify(run, &observer::on_call, warp, callee, lanes);
  divert(warp, lanes, code_at(warp, callee.entry));
}

void call_directly(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  enter(warp, instruction, lanes, *instruction.callee);
}

/// `target` has the bytes of the call's arguments.
void call_by_pointer(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const std::deque<ptx_function>& functions = warp.run->kernel->functions;
  each_group(warp, instruction.sources[0], lanes, [&](lane_mask group, u64 pointer) {
    const auto callee =
        std::ranges::find(functions.begin() + 1, functions.end(), pointer, &ptx_function::address);
    if (callee == functions.end() || callee->argument_bytes != instruction.target) {
      raise_fault(
          warp, fault_kind::illegal_instruction, group,
          "a call through " + hex(pointer) + ", which points to no device function of this type");
    }
    enter(warp, instruction, group, *callee);
  });
}

void return_to_caller(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const ptx_function& callee = *instruction.function;
  notify(*warp.run, &observer::on_return, warp, callee, lanes);
  per_lane<u64> calls{};
  for (const unsigned lane : each_lane(lanes)) {
    std::vector<u64>& saved = warp.call_stacks[lane];
    calls[lane] = saved.back() & low_bits(32);
    saved.pop_back();
    for (std::size_t i = callee.recursive ? callee.registers.size() : 0; i-- > 0;
         saved.pop_back()) {
      write_lane(warp, callee.registers[i], lane, saved.back());
    }
    warp.frame[lane] -= code_at(warp, calls[lane]).function->frame_bytes;
  }
  each_group(calls.data(), lanes,
             [&](lane_mask group, u64 call) { divert(warp, group, code_at(warp, call + 1)); });
}

void exit_thread(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  warp.alive &= ~lanes;
  notify(*warp.run, &observer::on_exit, warp, instruction, lanes);
  drop(warp, lanes);
  warp.run->progressed = true;
  if (warp.alive == 0) --warp.home->live_warps;
  complete_collectives(warp);
  complete_barriers_after_exit(warp);
}

void trap(warp_state& warp, const ptx_instruction& /*instruction*/, lane_mask lanes) {
  raise_fault(warp, fault_kind::trap, lanes, "the kernel ran a trap");
}

/// Sleeping is a good sign of waiting, so it brings forward the turn of the warp's other paths.
void sleep(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  constexpr u64 longest_sleep = 1'000'000;
  constexpr u64 steps_that_a_sleep_counts_for = 2'000;
  warp.run->idle_time +=
      std::min(warp.value(instruction.sources[0], first_lane(lanes)), longest_sleep);
  warp.steps_unshared += steps_that_a_sleep_counts_for;
}

// Rules.

semantics decode_bra(decoder& input) {
  input.take(".uni");
  input.instruction.target = input.branch_to(input.next_operand().name);
  return branch;
}

semantics decode_brx(decoder& input) {
  input.require_one_of({".idx"});
  input.take(".uni");
  input.source(ptx_type::u32);
  const auto* table =
      input.symbols().branch_table(input.next_operand().name, input.statement().scope);
  if (table == nullptr) input.malformed("expected the label of a .branchtargets list");
  for (const std::string_view label : *table) {
    input.implied_source(input.branch_to(label), ptx_type::u32);
  }
  return branch_by_table;
}

/// The symbol table has placed the result and the arguments, so only the target is left to decode.
semantics decode_call(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  const kernel_symbols& shared = input.symbols().shared();
  const u32 argument_bytes = input.symbols().argument_bytes(input.statement());
  const auto skip_list = [&] {
    if (input.operands_left() > 0 && input.peek_operand().form == ptx::operand_form::list) {
      input.next_operand();
    }
  };
  input.take(".uni");
  skip_list();
  const ptx::function* callee = shared.image->function(input.peek_operand().name);
  if (callee == nullptr) {
    input.source(ptx_type::u64);
    skip_list();
    input.next_operand();  // The prototype.
    instruction.target = argument_bytes;
    return call_by_pointer;
  }
  input.next_operand();
  skip_list();
  if (callee->is_kernel) input.malformed("a kernel cannot be called");
  const builtin* supplied = callee->body ? nullptr : &builtin_named(callee->name);
  if (argument_bytes !=
      (supplied != nullptr ? supplied->argument_bytes : argument_bytes_of(*callee))) {
    input.malformed("the arguments do not match the function's parameters");
  }
  if (supplied == nullptr) {
    instruction.callee = shared.functions.at(callee);
    return call_directly;
  }
  instruction.type = supplied->result;
  if (supplied->result != ptx_type::none) input.implied_source(0, supplied->result);
  return supplied->call;
}

semantics decode_ret(decoder& input) {
  input.take(".uni");
  if (!input.symbols().in_kernel()) return return_to_caller;
  input.instruction.opcode = ptx_opcode::exit;
  return exit_thread;
}

template <bool Waits>
void mark_grid_dependency(warp_state& warp, const ptx_instruction& /*mark*/, lane_mask /*lanes*/) {
  notify(*warp.run, &observer::on_grid_dependency, warp, Waits);
}

/// A grid starts only when the one before it has ended, so these matter to the checkers alone.
semantics decode_grid_dependency(decoder& input) {
  if (input.take(".wait")) return mark_grid_dependency<true>;
  input.take(".launch_dependents");
  return mark_grid_dependency<false>;
}

semantics decode_nanosleep(decoder& input) {
  input.source(input.take_type({ptx_type::u32}));
  return sleep;
}

constexpr auto rules = std::to_array<rule>({
    {"bra", ptx_opcode::bra, decode_bra},
    {"brx", ptx_opcode::brx, decode_brx},
    {"call", ptx_opcode::call, decode_call},
    {"ret", ptx_opcode::ret, decode_ret},
    {"exit", ptx_opcode::exit, [](decoder&) -> semantics { return exit_thread; }},
    {"trap", ptx_opcode::trap, [](decoder&) -> semantics { return trap; }},
    {"brkpt", ptx_opcode::trap, [](decoder&) -> semantics { return trap; }},
    {"nanosleep", ptx_opcode::nanosleep, decode_nanosleep},
    {"griddepcontrol", ptx_opcode::hint, decode_grid_dependency},
    {"pmevent", ptx_opcode::hint, decode_hint},
});

}  // namespace

std::span<const rule> control_rules() { return rules; }

}  // namespace scanlab::emulator
