// Comparisons, and the instructions that choose by them.
//
// Two values stand in just one of four relations, and every comparison asks for a set of those.
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/float_format.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {
namespace {

// `ptx_instruction::mode` has the set of relations, and above it how to combine with a predicate.
constexpr u8 less = 1;
constexpr u8 equal = 2;
constexpr u8 greater = 4;
constexpr u8 unordered = 8;
constexpr u8 ordered = less | equal | greater;
constexpr unsigned combination_shift = 4;
enum class combination : u8 { alone, with_and, with_or, with_xor };

template <class Values>
SCANLAB_WIDE_VECTORS lane_mask lanes_less(const Values& a, const Values& b) {
  return lanes_where([&](unsigned lane) { return a[lane] < b[lane]; });
}

template <class Values>
SCANLAB_WIDE_VECTORS lane_mask lanes_equal(const Values& a, const Values& b) {
  return lanes_where([&](unsigned lane) { return a[lane] == b[lane]; });
}

/// A set that is cheaper as its complement is computed as that, so integers take one pass.
template <class Values>
lane_mask relate(const Values& a, const Values& b, u8 relations) {
  const bool complemented = (relations & unordered) != 0;
  if (complemented) relations = ~relations;
  lane_mask truth = 0;
  if ((relations & less) != 0) truth |= lanes_less(a, b);
  if ((relations & greater) != 0) truth |= lanes_less(b, a);
  if ((relations & equal) != 0) truth |= lanes_equal(a, b);
  return complemented ? ~truth : truth;
}

lane_mask combine(const warp_state& warp, const ptx_instruction& instruction, lane_mask truth) {
  const auto how = static_cast<combination>(instruction.mode >> combination_shift);
  if (how == combination::alone) return truth;
  const lane_mask other = read_predicate(warp, instruction.sources[2]);
  if (how == combination::with_and) return truth & other;
  return how == combination::with_or ? truth | other : truth ^ other;
}

ptx_type compared_type(const ptx_instruction& instruction) {
  return instruction.opcode == ptx_opcode::set ? instruction.source_type : instruction.type;
}

/// `set` writes 1.0 or all ones for true: into each half of the word, if pairs were compared.
void write_numbers(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes,
                   lane_mask first, lane_mask second) {
  const bool pairs = types::half_pairs.has(instruction.source_type);
  const u64 yes = is_float(instruction.type)
                      ? format_of(instruction.type).narrow(1, rounding_mode::nearest_even)
                      : low_bits(pairs ? 16 : 32);
  for (const unsigned lane : each_lane(lanes)) {
    const u64 upper = pairs && has_lane(second, lane) ? yes << 16U : 0;
    write_lane(warp, instruction.destinations[0], lane, upper | (has_lane(first, lane) ? yes : 0));
  }
}

/// `second` is for the `q` of `p|q`: the opposite of `first`, or the upper halves' result.
void write_outcome(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes,
                   lane_mask first, lane_mask second) {
  first = combine(warp, instruction, first);
  second = combine(warp, instruction, second);
  if (instruction.opcode == ptx_opcode::set) {
    return write_numbers(warp, instruction, lanes, first, second);
  }
  write_predicate(warp, instruction.destinations[0], lanes, first);
  if (instruction.destinations.size() > 1) {
    write_predicate(warp, instruction.destinations[1], lanes, second);
  }
}

template <class T>
void compare(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const lane_mask truth = relate(source_lanes<T>(warp, instruction.sources[0]),
                                 source_lanes<T>(warp, instruction.sources[1]), instruction.mode);
  write_outcome(warp, instruction, lanes, truth, ~truth);
}

/// For half formats and `.ftz`.
void compare_widened(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const ptx_type type = compared_type(instruction);
  const float_format format = format_of(type);
  const auto widened = [&](std::size_t source, unsigned shift) {
    per_lane<double> values{};
    for (const unsigned lane : each_lane(lanes)) {
      const u64 bits = warp.value(instruction.sources[source], lane) >> shift;
      values[lane] = float_operand(instruction, format, bits & (2 * format.sign_bit() - 1));
    }
    return values;
  };
  const auto outcome = [&](unsigned shift) {
    return relate(widened(0, shift), widened(1, shift), instruction.mode);
  };
  const lane_mask first = outcome(0);
  write_outcome(warp, instruction, lanes, first,
                types::half_pairs.has(type) ? outcome(16) : ~first);
}

template <class T>
T select(T a, T b, bool take_a) {
  const T chosen = T{0} - take_a;
  return (a & chosen) | (b & ~chosen);
}

u64 select_by_sign(const ptx_instruction& instruction, const source_bits& in) {
  const bool take_a = instruction.source_type == ptx_type::s32
                          ? sign_extend(in.c, 32) >= 0
                          : float_operand(instruction, format_of(ptx_type::f32), in.c) >= 0;
  return take_a ? in.a : in.b;
}

// Rules.

u8 take_relations(decoder& input, ptx_type type) {
  constexpr std::array<u8, 6> basic{equal,        less | greater, less,
                                    less | equal, greater,        greater | equal};
  const auto named = input.take_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge"});
  if (!is_float(type)) {
    const u8 relations =
        basic[named ? *named : 2 + input.require_one_of({".lo", ".ls", ".hi", ".hs"})];
    // Integers are never unordered, so adding that changes nothing but the way it is computed.
    return std::has_single_bit(relations) ? relations : relations | unordered;
  }
  if (named) return basic[*named];
  if (input.take(".num")) return ordered;
  if (input.take(".nan")) return unordered;
  return unordered | basic[input.require_one_of({".equ", ".neu", ".ltu", ".leu", ".gtu", ".geu"})];
}

semantics decode_comparison(decoder& input, ptx_type type) {
  ptx_instruction& instruction = input.instruction;
  instruction.mode = take_relations(input, type);
  instruction.flush_subnormals = type != ptx_type::f64 && is_float(type) && input.take(".ftz");
  input.source(type);
  input.source(type);
  if (const auto how = input.take_one_of({".and", ".or", ".xor"})) {
    instruction.mode |= static_cast<u8>((*how + 1U) << combination_shift);
    input.source(ptx_type::pred);
  }
  if (instruction.flush_subnormals || types::halves.has(type)) return compare_widened;
  if (is_float(type)) return type == ptx_type::f32 ? &compare<float> : &compare<double>;
  return by_integer_type(type, []<class T>(T) { return &compare<T>; });
}

semantics decode_setp(decoder& input) {
  const ptx_type type = input.take_type(types::plain | types::halves);
  input.destination_and_predicate(ptx_type::pred);
  return decode_comparison(input, type);
}

semantics decode_set(decoder& input) {
  input.destination(input.take_type(types::words | types::halves |
                                    type_set{ptx_type::f32, ptx_type::u16, ptx_type::s16}));
  return decode_comparison(input, input.take_source_type(types::plain | types::halves));
}

semantics decode_selp(decoder& input) {
  const ptx_type type = input.take_type(types::plain);
  input.operands(type, 2);
  input.source(ptx_type::pred);
  return by_word(type, []<class T>(T) { return &dense<select<T>>; });
}

semantics decode_slct(decoder& input) {
  input.operands(input.take_type(types::plain), 2);
  input.source(input.take_source_type({ptx_type::s32, ptx_type::f32}));
  input.instruction.flush_subnormals = input.take(".ftz");
  return general<select_by_sign>;
}

constexpr auto rules = std::to_array<rule>({
    {"setp", ptx_opcode::setp, decode_setp},
    {"selp", ptx_opcode::selp, decode_selp},
    {"set", ptx_opcode::set, decode_set},
    {"slct", ptx_opcode::slct, decode_slct},
});

}  // namespace

std::span<const rule> comparison_rules() { return rules; }

}  // namespace scanlab::emulator
