#include "verify/emulator/checkers/code_flow.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace scanlab::emulator {
namespace {

bool is_guarded(const ptx_instruction& instruction) { return instruction.guard.is_register(); }

bool leaves(const ptx_instruction& instruction) {
  return instruction.opcode == ptx_opcode::ret || instruction.opcode == ptx_opcode::exit;
}

/// Calls `visit` with each instruction that may run next in the same function. A `brx` has none.
template <class Visit>
void for_each_successor(const ptx_kernel& kernel, std::size_t at, const Visit& visit) {
  const ptx_instruction& instruction = kernel.code[at];
  const ptx_opcode opcode = instruction.opcode;
  if (opcode == ptx_opcode::bra) visit(instruction.target);
  const bool goes_elsewhere = leaves(instruction) || opcode == ptx_opcode::bra ||
                              opcode == ptx_opcode::brx || opcode == ptx_opcode::trap;
  if ((!goes_elsewhere || is_guarded(instruction)) && at + 1 < kernel.code.size()) visit(at + 1);
}

/// The instructions that can be reached from `from`, never going on from one that `stops`.
template <class Stops>
std::vector<bool> reachable(const ptx_kernel& kernel, std::size_t from, const Stops& stops) {
  std::vector<bool> reached(kernel.code.size());
  std::vector<std::size_t> open{from};
  reached[from] = true;
  while (!open.empty()) {
    const std::size_t at = open.back();
    open.pop_back();
    if (stops(at)) continue;
    for_each_successor(kernel, at, [&](std::size_t next) {
      if (!reached[next]) open.push_back(next);
      reached[next] = true;
    });
  }
  return reached;
}

/// The instructions from which `goal` can be reached.
std::vector<bool> leading_to(const ptx_kernel& kernel, std::size_t goal) {
  std::vector<bool> leads(kernel.code.size());
  leads[goal] = true;
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t at = leads.size(); at-- > 0;) {
      for_each_successor(kernel, at, [&](std::size_t next) {
        if (leads[next] && !leads[at]) leads[at] = grew = true;
      });
    }
  }
  return leads;
}

/// The registers, and the slots of a function's frame, that hold something made from one value.
class holder_set {
 public:
  [[nodiscard]] bool empty() const { return registers_.empty() && slots_.empty(); }

  [[nodiscard]] bool holds(const ptx_operand& operand) const {
    return operand.is_register() && std::ranges::count(registers_, operand.index) != 0;
  }

  [[nodiscard]] bool holds_any(std::span<const ptx_operand> operands) const {
    return std::ranges::any_of(operands, [this](const ptx_operand& one) { return holds(one); });
  }

  [[nodiscard]] bool holds_slot(std::uint64_t offset) const { return slots_.contains(offset); }

  void assign(std::span<const ptx_operand> operands, bool held) {
    for (const ptx_operand& operand : operands) {
      if (!operand.is_register()) continue;
      std::erase(registers_, operand.index);
      if (held) registers_.push_back(operand.index);
    }
  }

  void assign_slot(std::uint64_t offset, bool held) {
    slots_.erase(offset);
    if (held) slots_.insert(offset);
  }

  /// Takes out the arguments of a call, which lie past the frame, and names them as the callee
  /// does.
  holder_set take_arguments(std::uint64_t frame_bytes) {
    holder_set arguments;
    const auto first = slots_.lower_bound(frame_bytes);
    for (auto at = first; at != slots_.end(); ++at) arguments.slots_.insert(*at - frame_bytes);
    slots_.erase(first, slots_.end());
    return arguments;
  }

 private:
  std::vector<std::uint32_t> registers_;
  std::set<std::uint64_t> slots_;
};

/// A value that goes to the stack, as an argument or a result does, cannot always be followed.
bool stores_to_stack(const ptx_instruction& instruction) {
  return instruction.opcode == ptx_opcode::st &&
         (instruction.space == state_space::local || instruction.space == state_space::param);
}

/// The slot of the frame that a load or a store names, if it names one.
std::optional<std::uint64_t> slot_of(const ptx_instruction& instruction, ptx_opcode access) {
  if (instruction.opcode != access || instruction.addresses.front().kind != operand_kind::frame) {
    return std::nullopt;
  }
  return instruction.addresses.front().value;
}

/// With -G, atomicCAS() is two calls away from its instruction, and a user's helper adds a third.
constexpr int calls_followed = 3;

/// Whether one side of a branch leads straight to a failed assertion.
bool guards_assertion(const ptx_kernel& kernel, std::size_t branch) {
  bool fails = false;
  for_each_successor(kernel, branch, [&](std::size_t at) {
    // The side may start with a jump to the code that fails.
    if (kernel.code[at].opcode == ptx_opcode::bra && !is_guarded(kernel.code[at])) {
      at = kernel.code[at].target;
    }
    while (at + 1 < kernel.code.size() && kernel.code[at].opcode < ptx_opcode::bra) ++at;
    fails = fails || has_modifier(kernel.code[at], "__assertfail");
  });
  return fails;
}

bool is_volatile(const ptx_instruction& instruction, ptx_opcode access) {
  return instruction.opcode == access && instruction.order == memory_order::volatile_;
}

/// Where a value goes.
struct value_trail {
  value_use use;
  bool computed = false;  ///< Arithmetic was done on it.
  bool staged = false;    ///< It is put in shared memory as it is.
  std::vector<std::size_t> volatile_stores;
  /// Where it is compared for size, and with which register.
  std::vector<std::pair<std::size_t, ptx_operand>> comparisons;

  /// The instruction at `at` has one of the held values among its sources.
  void note_reader(const ptx_instruction& reader, std::size_t at, const holder_set& held) {
    const ptx_opcode opcode = reader.opcode;
    computed = computed || opcode <= ptx_opcode::tanh;
    staged =
        staged || (opcode == ptx_opcode::st && reader.space == state_space::shared && !computed);
    const bool only_chooses =
        opcode == ptx_opcode::selp && !held.holds_any(reader.sources.first(2));
    use.is_flag = use.is_flag || only_chooses || stores_to_stack(reader);
    if (is_volatile(reader, ptx_opcode::st)) volatile_stores.push_back(at);
    if (opcode != ptx_opcode::setp || has_modifier(reader, ".eq") || has_modifier(reader, ".ne")) {
      return;
    }
    for (const ptx_operand& other : reader.sources.first(2)) {
      if (other.is_register() && !held.holds(other)) comparisons.emplace_back(at, other);
    }
  }
};

/// What becomes of the held values, from the instruction `start` on.
value_trail follow(const ptx_kernel& kernel, std::size_t start, holder_set first, int calls_left) {
  std::vector<std::pair<std::size_t, holder_set>> open;
  open.emplace_back(start, std::move(first));
  std::vector<bool> visited(kernel.code.size());
  value_trail trail;
  value_use& use = trail.use;
  while (!open.empty()) {
    auto [at, held] = std::move(open.back());
    open.pop_back();
    visited[at] = true;
    const ptx_instruction& instruction = kernel.code[at];
    const std::optional<std::uint64_t> loaded = slot_of(instruction, ptx_opcode::ld);
    const bool reads = held.holds_any(instruction.sources) || (loaded && held.holds_slot(*loaded));
    use.tested = use.tested || held.holds(instruction.guard) ||
                 instruction.opcode == ptx_opcode::brx || (reads && stores_to_stack(instruction));
    use.used = use.used || use.tested || reads || held.holds_any(instruction.addresses);
    use.guess = use.guess || (reads && has_modifier(instruction, ".cas") &&
                              held.holds(instruction.sources.front()));
    use.is_flag = use.is_flag || instruction.opcode == ptx_opcode::brx ||
                  (held.holds(instruction.guard) && !guards_assertion(kernel, at));
    if (reads) trail.note_reader(instruction, at, held);
    if (reads || !is_guarded(instruction)) held.assign(instruction.destinations, reads);
    if (const auto stored = slot_of(instruction, ptx_opcode::st)) held.assign_slot(*stored, reads);
    if (instruction.opcode == ptx_opcode::call) {
      const std::uint32_t result_slot = instruction.function->frame_bytes;
      const holder_set arguments = held.take_arguments(result_slot);
      held.assign_slot(result_slot, !arguments.empty());
      if (!use.guess && !arguments.empty() && instruction.callee != nullptr && calls_left > 0) {
        use.guess = follow(kernel, instruction.callee->entry, arguments, calls_left - 1).use.guess;
      }
    }
    for_each_successor(kernel, at, [&](std::size_t next) {
      if (!visited[next] && !held.empty()) open.emplace_back(next, held);
    });
  }
  return trail;
}

bool has_address_of(const ptx_instruction& access, const ptx_instruction& other) {
  const ptx_operand& a = access.addresses.front();
  const ptx_operand& b = other.addresses.front();
  return a.kind == b.kind && a.index == b.index && a.value == b.value;
}

/// Whether the thread may read the same place again before it stores anything, as a wait does.
bool polls(const ptx_kernel& kernel, const ptx_instruction& load) {
  const std::vector<bool> reached =
      reachable(kernel, kernel.index_of(load) + 1,
                [&](std::size_t at) { return is_volatile(kernel.code[at], ptx_opcode::st); });
  return std::ranges::any_of(kernel.code, [&](const ptx_instruction& again) {
    return reached[kernel.index_of(again)] && is_volatile(again, ptx_opcode::ld) &&
           has_address_of(again, load);
  });
}

const ptx_instruction* update_after(const ptx_kernel& kernel, const ptx_instruction& load,
                                    const value_trail& trail) {
  const auto while_unchanged = [&](std::size_t from, const ptx_operand& operand) {
    return reachable(kernel, from,
                     [&](std::size_t at) { return overwrites(kernel.code[at], operand); });
  };
  const std::vector<bool> in_reach = while_unchanged(kernel.index_of(load), load.addresses.front());
  for (std::size_t at = 0; at < in_reach.size(); ++at) {
    const ptx_instruction& store = kernel.code[at];
    if (!in_reach[at] || !is_volatile(store, ptx_opcode::st) || !has_address_of(store, load))
      continue;
    // A thread that waits for its turn, and then passes the turn on, loses no update.
    if (std::ranges::count(trail.volatile_stores, at) != 0) {
      return trail.use.is_flag && polls(kernel, load) ? nullptr : &store;
    }
    const ptx_operand& stored = store.sources.front();
    for (const auto& [comparison, other] : trail.comparisons) {
      if (stored.is_register() && stored.index == other.index && comparison + 1 < in_reach.size() &&
          while_unchanged(comparison + 1, other)[at]) {
        return &store;
      }
    }
  }
  return nullptr;
}

}  // namespace

value_use code_flow::use_of(const ptx_instruction& load) {
  const auto [entry, is_new] = uses_.try_emplace(&load);
  if (is_new) entry->second = follow_result(load);
  return entry->second;
}

value_use code_flow::follow_result(const ptx_instruction& load) const {
  holder_set result;
  result.assign(load.destinations, true);
  const std::size_t next = kernel_->index_of(load) + 1;
  if (result.empty() || next == kernel_->code.size()) return {};
  const value_trail trail = follow(*kernel_, next, std::move(result), calls_followed);
  value_use use = trail.use;
  if (is_volatile(load, ptx_opcode::ld)) use.update = update_after(*kernel_, load, trail);
  // One thread often reads a flag for its whole block.
  const bool for_block = trail.staged && load.space != state_space::shared;
  use.is_flag = (use.is_flag || use.guess || for_block) && use.update == nullptr;
  return use;
}

bool code_flow::went_around(const ptx_instruction* seen, const ptx_instruction& meeting) {
  const auto [entry, is_new] = detours_.try_emplace({seen, &meeting});
  if (is_new) {
    const ptx_function& body = kernel_->functions.front();
    const std::size_t from = seen != nullptr ? kernel_->index_of(*seen) : body.entry;
    const std::size_t to = kernel_->index_of(meeting);
    const bool both_in_body = body.entry <= std::min(from, to) && std::max(from, to) < body.end;
    entry->second = both_in_body && !can_return_early(from, to);
  }
  return entry->second;
}

/// The instructions that do work, come after the meeting, and never lead back to it.
std::vector<bool> code_flow::code_after(std::size_t meeting) const {
  std::vector<bool> after = reachable(*kernel_, meeting, [](std::size_t) { return false; });
  const std::vector<bool> before = leading_to(*kernel_, meeting);
  for (std::size_t at = 0; at < after.size(); ++at) {
    const ptx_instruction& instruction = kernel_->code[at];
    const bool only_moves_on =
        (leaves(instruction) || instruction.opcode == ptx_opcode::bra) && !is_guarded(instruction);
    if (before[at] || only_moves_on) after[at] = false;
  }
  return after;
}

bool code_flow::can_return_early(std::size_t from, std::size_t meeting) const {
  const std::vector<bool> after = code_after(meeting);
  const std::vector<bool> reached = reachable(*kernel_, from, [&](std::size_t at) {
    return after[at] || (at == meeting && at != from && !is_guarded(kernel_->code[at]));
  });
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const ptx_instruction& instruction = kernel_->code[at];
    const bool may_end = leaves(instruction) || instruction.opcode == ptx_opcode::brx;
    if (reached[at] && !after[at] && may_end) return true;
  }
  return false;
}

}  // namespace scanlab::emulator
