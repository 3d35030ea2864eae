// `atom`, and `red`, which is `atom` with no result.
#include "verify/emulator/machine/instructions/atomic.hpp"

#include <algorithm>

#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/float_format.hpp"
#include "verify/emulator/machine/instructions/floating.hpp"

namespace scanlab::emulator {
namespace {

/// `ptx_instruction::mode`, in the order of the modifiers in `decode_atomic`.
enum class operation : u8 { add, min, max, and_, or_, xor_, inc, dec, exch, cas };

constexpr std::size_t max_atomic_sources = max_atomic_bytes / sizeof(u16);

u64 combine_floats(const ptx_instruction& instruction, state_space space, u64 old, u64 operand) {
  constexpr std::array opcodes{ptx_opcode::add, ptx_opcode::min, ptx_opcode::max};
  ptx_instruction arithmetic{.opcode = opcodes[instruction.mode], .type = instruction.type};
  if (space != state_space::global) return float_result(arithmetic, {operand, old, 0, 0});
  // The adder in the GPU's L2 cache flushes f32 subnormals, and passes an f64 NaN on as it is.
  arithmetic.flush_subnormals = instruction.type == ptx_type::f32;
  for (const u64 bits : {operand, old}) {
    if (instruction.type == ptx_type::f64 && format_of(ptx_type::f64).is_nan(bits)) return bits;
  }
  return float_result(arithmetic, {old, operand, 0, 0});
}

u64 combine_integers(const ptx_instruction& instruction, u64 old, u64 operand) {
  const auto is_less = [type = instruction.type](u64 a, u64 b) {
    return is_signed(type) ? static_cast<s64>(extend(type, a)) < static_cast<s64>(extend(type, b))
                           : a < b;
  };
  switch (static_cast<operation>(instruction.mode)) {
    case operation::add:
      return old + operand;
    case operation::min:
      return std::min(old, operand, is_less);
    case operation::max:
      return std::max(old, operand, is_less);
    case operation::and_:
      return old & operand;
    case operation::or_:
      return old | operand;
    case operation::xor_:
      return old ^ operand;
    case operation::inc:
      return old >= operand ? 0 : old + 1;
    case operation::dec:
      return old == 0 || old > operand ? operand : old - 1;
    default:
      return operand;
  }
}

/// A vector has several elements, and so has a .b128 value. A compare-and-swap's sources are all
/// that it expects, then all that it writes.
void atomic(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const bool compares = static_cast<operation>(instruction.mode) == operation::cas;
  const std::span<const ptx_operand> sources = instruction.sources;
  const std::size_t elements = compares ? sources.size() / 2 : sources.size();
  const u32 element_size = std::min<u32>(size_of(instruction.type), sizeof(u64));
  const auto size = static_cast<u32>(elements * element_size);

  std::array<per_lane<u64>, max_atomic_sources> operands;
  for (std::size_t i = 0; i < sources.size(); ++i) operands[i] = read_lanes(warp, sources[i]);
  const auto update = [&](unsigned lane, std::byte* bytes, state_space space) {
    const auto old = [&](std::size_t i) {
      return load_bytes(bytes + i * element_size, element_size);
    };
    for (std::size_t i = 0; compares && i < elements; ++i) {
      if (old(i) != operands[i][lane]) return false;
    }
    for (std::size_t i = 0; i < elements; ++i) {
      const u64 operand = operands[compares ? elements + i : i][lane];
      const u64 result = is_float(instruction.type)
                             ? combine_floats(instruction, space, old(i), operand)
                             : combine_integers(instruction, old(i), operand);
      store_bytes(bytes + i * element_size, result, element_size);
    }
    return true;
  };
  access_groups groups(warp, instruction, access_kind::atomic, size, lanes);
  groups.aim(instruction.addresses[0], instruction.space);
  const found_values found = read_modify_write(warp, groups, update);

  for (std::size_t i = 0; i < instruction.destinations.size(); ++i) {
    per_lane<u64> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      values[lane] = load_bytes(&found[lane * size + i * element_size], element_size);
    }
    write_lanes(warp, instruction.destinations[i], lanes, values);
  }
}

type_set types_for(operation what) {
  switch (what) {
    case operation::add:
      return types::long_integers | types::floats | types::halves;
    case operation::min:
    case operation::max:
      return types::long_integers | types::halves;
    case operation::inc:
    case operation::dec:
      return {ptx_type::u32};
    case operation::exch:
    case operation::cas:
      return types::bits | type_set{ptx_type::b128};
    default:
      return types::long_bits;
  }
}

semantics decode_atomic(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  instruction.mode = input.require_one_of(
      {".add", ".min", ".max", ".and", ".or", ".xor", ".inc", ".dec", ".exch", ".cas"});
  const auto what = static_cast<operation>(instruction.mode);
  const ptx_type type = input.take_type(types_for(what));
  const unsigned elements = is_float(type) ? input.take_vector() : 1;
  if (elements * size_of(type) > max_atomic_bytes) input.malformed("the vector is too long");
  if (types::halves.has(type)) input.take(".noftz");
  input.take_space();
  input.take_order(memory_order::relaxed);
  instruction.synchronising = true;

  if (instruction.opcode == ptx_opcode::atom) input.destinations(type, elements, fit::exact);
  input.address();
  input.sources(type, elements, fit::exact);
  if (what == operation::cas) input.source(type);
  if (input.take(".L2::cache_hint")) input.next_operand();
  return atomic;
}

constexpr auto rules = std::to_array<rule>({
    {"atom", ptx_opcode::atom, decode_atomic},
    {"red", ptx_opcode::red, decode_atomic},
});

}  // namespace

std::span<const rule> atomic_rules() { return rules; }

}  // namespace scanlab::emulator
