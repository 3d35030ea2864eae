#include "verify/emulator/machine/decode/provenance.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/machine/address_map.hpp"

namespace scanlab::emulator {
namespace {

/// Whether the result is the one source, perhaps wider, narrower or in another address space.
bool only_copies(const draft_instruction& draft) {
  const ptx_opcode opcode = draft.instruction.opcode;
  return (opcode == ptx_opcode::mov || opcode == ptx_opcode::cvt || opcode == ptx_opcode::cvta) &&
         draft.sources.size() == 1 && draft.destinations.size() == 1;
}

// Arrays.

/// What a register holds.
struct content {
  enum class sort : u8 {
    pending,    ///< No write to it has been looked at yet.
    number,     ///< Made from no variable's address. A pointer that was loaded counts as one.
    parameter,  ///< A parameter of the kernel plus numbers. It may be a pointer or a number.
    pointer,    ///< One variable's address plus numbers.
    mixed,      ///< Made from addresses in any other way: b - a, or a choice of a and b.
  };

  sort is = sort::pending;
  u64 array = 0;  ///< Of a parameter or a pointer: as `ptx_instruction::array`.

  [[nodiscard]] bool uses_address() const { return is >= sort::pointer; }
  bool operator==(const content&) const = default;
};

content blend(content a, content b) {
  return {a.uses_address() || b.uses_address() ? content::sort::mixed : content::sort::number};
}

content one_or_other(content a, content b) {
  if (a.is == content::sort::pending) return b;
  return b.is == content::sort::pending || a == b ? a : blend(a, b);
}

content total_of(content a, content b) {
  if (a.is < b.is) std::swap(a, b);
  return a.is != b.is && !b.uses_address() ? a : blend(a, b);
}

class array_tracer {
 public:
  explicit array_tracer(const draft_function& function) : held_(function.registers.size()) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const draft_instruction& draft : function.code) {
        const content result = result_of(draft);
        draft.each_register_written([&](u32 reg) {
          const content joined = one_or_other(held_[reg], result);
          changed = std::exchange(held_[reg], joined) != joined || changed;
        });
      }
    }
  }

  [[nodiscard]] content of(const draft_instruction& draft, const ptx_operand& operand) const {
    if (operand.is_register()) return held_[operand.index];
    if (draft.variable == 0) return {content::sort::number};
    if (!only_copies(draft) && &operand != draft.addresses.data()) return {content::sort::mixed};
    return {content::sort::pointer, draft.variable};
  }

 private:
  [[nodiscard]] content result_of(const draft_instruction& draft) const {
    const ptx_instruction& instruction = draft.instruction;
    const auto source = [&](std::size_t i) { return of(draft, draft.sources[i]); };
    if (instruction.opcode == ptx_opcode::ld && instruction.space == state_space::param &&
        draft.addresses[0].kind == operand_kind::constant && draft.destinations.size() == 1 &&
        size_of(instruction.type) == sizeof(u64)) {
      return {content::sort::parameter, address_map::param + draft.addresses[0].value};
    }
    content all{content::sort::number};
    for (std::size_t i = 0; i < draft.sources.size(); ++i) {
      if (source(i).is == content::sort::pending) return {};
      all = blend(all, source(i));
    }
    if (only_copies(draft)) return source(0);
    switch (instruction.opcode) {
      case ptx_opcode::add:
        return total_of(source(0), source(1));
      case ptx_opcode::sub:
        return total_of(source(0), blend(source(1), source(1)));
      case ptx_opcode::mad:
        return total_of(blend(source(0), source(1)), source(2));
      case ptx_opcode::selp:
        return one_or_other(source(0), source(1));
      default:
        return all;
    }
  }

  std::vector<content> held_;
};

void trace_arrays(draft_function& function) {
  const array_tracer tracer(function);
  for (draft_instruction& draft : function.code) {
    // A copy has two addresses, and no one array.
    if (draft.addresses.size() != 1) continue;
    draft.instruction.array = tracer.of(draft, draft.addresses[0]).array;
  }
}

// Words and masks.

/// The registers that get the result of some instructions, at once or by way of copies.
class result_holders {
 public:
  template <class Chosen>
  result_holders(const draft_function& function, Chosen chosen)
      : holds_(function.registers.size()) {
    for (bool grew = true; grew;) {
      grew = false;
      for (const draft_instruction& draft : function.code) {
        if (!chosen(draft) && !(only_copies(draft) && has(draft.sources[0]))) continue;
        draft.each_register_written([&](u32 reg) {
          if (!holds_[reg]) holds_[reg] = grew = true;
        });
      }
    }
  }

  [[nodiscard]] bool has(const ptx_operand& operand) const {
    return operand.is_register() && holds_[operand.index];
  }

 private:
  std::vector<bool> holds_;
};

/// An access of 4 bytes at `address & ~3`, or of 2 at `address & ~1`.
void trace_enclosing_words(draft_function& function, u32 word_bytes) {
  const result_holders rounded(function, [&](const draft_instruction& draft) {
    return draft.instruction.opcode == ptx_opcode::and_ &&
           draft.sources[1].kind == operand_kind::constant &&
           static_cast<u32>(~draft.sources[1].value) == word_bytes - 1;
  });
  for (draft_instruction& draft : function.code) {
    ptx_instruction& access = draft.instruction;
    const bool is_single = access.opcode == ptx_opcode::atom || access.opcode == ptx_opcode::red ||
                           (access.opcode == ptx_opcode::ld && draft.destinations.size() == 1);
    if (is_single && size_of(access.type) == word_bytes && rounded.has(draft.addresses[0])) {
      access.on_enclosing_word = true;
    }
  }
}

/// Whether the instruction can learn which lanes a mask has. To give it to a shuffle tells nothing.
bool looks_at_mask(const draft_instruction& draft, const result_holders& masks) {
  if (only_copies(draft)) return false;
  const ptx_opcode opcode = draft.instruction.opcode;
  const bool only_names_lanes = opcode == ptx_opcode::shfl || opcode == ptx_opcode::bar_warp;
  return std::any_of(draft.sources.begin(), draft.sources.end() - (only_names_lanes ? 1 : 0),
                     [&](const ptx_operand& source) { return masks.has(source); });
}

void trace_active_masks(draft_function& function) {
  const result_holders masks(function, [](const draft_instruction& draft) {
    return draft.instruction.opcode == ptx_opcode::activemask;
  });
  u32 first_look = UINT32_MAX;
  for (const draft_instruction& draft : function.code) {
    if (looks_at_mask(draft, masks)) first_look = std::min(first_look, draft.instruction.rank);
  }
  for (draft_instruction& draft : function.code) {
    ptx_instruction& shuffle = draft.instruction;
    shuffle.trusts_active_mask = shuffle.opcode == ptx_opcode::shfl && shuffle.rank < first_look &&
                                 masks.has(draft.sources.back());
  }
}

}  // namespace

void trace_provenance(draft_function& function) {
  trace_arrays(function);
  trace_enclosing_words(function, sizeof(u16));
  trace_enclosing_words(function, sizeof(u32));
  trace_active_masks(function);
}

}  // namespace scanlab::emulator
