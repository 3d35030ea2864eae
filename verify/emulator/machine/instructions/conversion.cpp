// `cvt`, between every pair of integer and floating-point types.
#include <algorithm>
#include <cmath>

#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/float_format.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {
namespace {

// The bits of `ptx_instruction::mode`.
constexpr u8 to_whole_number = 1;
constexpr u8 clamps_at_zero = 2;
constexpr u8 stays_finite = 4;

constexpr type_set any_integer = types::integers | types::bytes;
constexpr type_set single_floats = types::floats | type_set{ptx_type::f16, ptx_type::bf16};

/// A tf32 value is kept as an f32 whose lowest bits are zero.
constexpr unsigned tf32_padding =
    format_of(ptx_type::f32).fraction_bits - format_of(ptx_type::tf32).fraction_bits;

/// The common conversions are C++'s own. `Via` is the type named; the register may be wider.
template <class Result, class Via, class Source>
Result cast(Source value) {
  return static_cast<Result>(static_cast<Via>(value));  // NOLINT(bugprone-signed-char-misuse)
}

u64 largest(ptx_type type) { return low_bits(bits_in(type) - (is_signed(type) ? 1 : 0)); }
s64 smallest(ptx_type type) { return is_signed(type) ? static_cast<s64>(~largest(type)) : 0; }

bool is_negative(ptx_type type, u64 extended) {
  return is_signed(type) && static_cast<s64>(extended) < 0;
}

u64 clamp_integer(ptx_type to, ptx_type from, u64 bits) {
  const u64 value = extend(from, bits);
  if (!is_negative(from, value)) return std::min(value, largest(to));
  return static_cast<u64>(std::max(static_cast<s64>(value), smallest(to)));
}

u64 integer_to_integer(const ptx_instruction& instruction, const source_bits& in) {
  if (instruction.saturate) return clamp_integer(instruction.type, instruction.source_type, in.a);
  return extend(instruction.type, extend(instruction.source_type, in.a));
}

/// cvt.pack: a and b, saturated, below what is kept of c.
u64 pack_integers(const ptx_instruction& instruction, const source_bits& in) {
  const unsigned width = bits_in(instruction.type);
  const auto field = [&](u64 bits) {
    return clamp_integer(instruction.type, ptx_type::s32, bits) & low_bits(width);
  };
  return (((in.c << width) | field(in.a)) << width) | field(in.b);
}

u64 integer_to_float(const ptx_instruction& instruction, const source_bits& in) {
  const u64 value = extend(instruction.source_type, in.a);
  const bool negative = is_negative(instruction.source_type, value);
  const float_format format = format_of(instruction.type);
  if (instruction.saturate) return format.narrow(negative || value == 0 ? 0 : 1, {});
  return format.round(negative, negative ? 0 - value : value, 0, instruction.rounding);
}

/// `.ftz` is about f32 alone, whichever side that is on.
double read_float(const ptx_instruction& instruction, u64 bits) {
  const float_format format = format_of(instruction.source_type);
  bits &= low_bits(bits_in(instruction.source_type));
  const bool flush = instruction.flush_subnormals && instruction.source_type == ptx_type::f32;
  const double value = format.widen(flush ? format.flush(bits) : bits);
  if ((instruction.mode & to_whole_number) == 0) return value;
  switch (instruction.rounding) {
    case rounding_mode::zero:
      return std::trunc(value);
    case rounding_mode::down:
      return std::floor(value);
    case rounding_mode::up:
      return std::ceil(value);
    default:
      return std::nearbyint(value);
  }
}

/// Out of range, the result saturates.
u64 float_to_integer(const ptx_instruction& instruction, const source_bits& in) {
  const ptx_type type = instruction.type;
  const double value = read_float(instruction, in.a);
  if (std::isnan(value)) {
    const bool wide = instruction.source_type == ptx_type::f64 || size_of(type) == sizeof(u64);
    return wide ? extend(type, u64{1} << (bits_in(type) - 1)) : 0;
  }
  if (value >= static_cast<double>(largest(type))) return largest(type);
  if (value <= static_cast<double>(smallest(type))) return static_cast<u64>(smallest(type));
  return value < 0 ? static_cast<u64>(static_cast<s64>(value)) : static_cast<u64>(value);
}

/// Between f32 and f64 a NaN keeps its sign and its leading bits, as it does on the host.
u64 convert_nan(const ptx_instruction& instruction, u64 bits) {
  const ptx_type from = instruction.source_type;
  const float_format source = format_of(from);
  const float_format result = format_of(instruction.type);
  if (from == ptx_type::bf16 && instruction.type == ptx_type::f32) return bits << 16U;
  if (instruction.rounding == rounding_mode::nearest_away) return bits >> tf32_padding;
  if (from != ptx_type::f64 && instruction.type != ptx_type::f64) return result.canonical_nan();
  if (from == ptx_type::f32 && instruction.flush_subnormals) bits = source.canonical_nan();
  const u64 fraction = bits << (64 - source.fraction_bits);
  const u64 quiet = u64{1} << 63U;
  return ((bits & source.sign_bit()) != 0 ? result.sign_bit() : 0) | result.infinity() |
         ((fraction | quiet) >> (64 - result.fraction_bits));
}

u64 convert_float(const ptx_instruction& instruction, u64 source) {
  const float_format format = format_of(instruction.type);
  double value = read_float(instruction, source);
  if (instruction.saturate) value = saturated(value);
  if (std::isnan(value)) return convert_nan(instruction, source);
  if ((instruction.mode & clamps_at_zero) != 0 && value <= 0) value = 0;
  const u64 bits = format.narrow(value, instruction.rounding);
  if ((instruction.mode & stays_finite) != 0 && format.magnitude(bits) == format.infinity()) {
    return bits - 1;
  }
  return instruction.flush_subnormals && instruction.type == ptx_type::f32 ? format.flush(bits)
                                                                           : bits;
}

u64 float_to_float(const ptx_instruction& instruction, const source_bits& in) {
  const u64 first = convert_float(instruction, in.a);
  if (types::half_pairs.has(instruction.type)) {
    return (first << 16U) | convert_float(instruction, in.b);
  }
  return instruction.type == ptx_type::tf32 ? first << tf32_padding : first;
}

// Rules.

/// Without saturation, only the narrower of the two types matters.
template <class Result, class Source>
semantics dense_cast(ptx_type via) {
  if (via == ptx_type::u8) return dense<cast<Result, u8, Source>>;
  if (via == ptx_type::s8) return dense<cast<Result, s8, Source>>;
  if (via == ptx_type::u16) return dense<cast<Result, u16, Source>>;
  if (via == ptx_type::s16) return dense<cast<Result, s16, Source>>;
  return via == ptx_type::s32 ? &dense<cast<Result, s32, Source>>
                              : &dense<cast<Result, u32, Source>>;
}

semantics between_integers(const draft_instruction& draft) {
  const ptx_type to = draft.instruction.type;
  const ptx_type from = draft.instruction.source_type;
  const ptx_operand& source = draft.sources[0];
  const unsigned result_bytes = draft.destinations[0].bytes;
  const bool widens = size_of(from) < size_of(to);
  const bool extends_twice = widens && result_bytes > size_of(to);
  const bool in_a_row = source.kind == operand_kind::reg || source.kind == operand_kind::constant;
  const ptx_type via = widens ? from : to;
  if (draft.instruction.saturate || extends_twice || !in_a_row || size_of(via) == sizeof(u64)) {
    return general<integer_to_integer>;
  }
  if (source.bytes == sizeof(u64)) {
    return result_bytes == sizeof(u64) ? dense_cast<u64, u64>(via) : dense_cast<u32, u64>(via);
  }
  return result_bytes == sizeof(u64) ? dense_cast<u64, u32>(via) : dense_cast<u32, u32>(via);
}

semantics from_integer(const draft_instruction& draft) {
  const ptx_instruction& instruction = draft.instruction;
  const bool plain = instruction.rounding == rounding_mode::nearest_even && !instruction.saturate &&
                     draft.sources[0].kind == operand_kind::reg &&
                     draft.sources[0].bytes == sizeof(u32);
  if (plain && instruction.type == ptx_type::f32 && draft.destinations[0].bytes == sizeof(float)) {
    if (instruction.source_type == ptx_type::s32) return dense<cast<float, s32, u32>>;
    if (instruction.source_type == ptx_type::u32) return dense<cast<float, u32, u32>>;
  }
  return general<integer_to_float>;
}

void take_float_modifiers(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  instruction.flush_subnormals = input.take(".ftz");
  if (const auto whole = input.take_one_of({".rni", ".rzi", ".rmi", ".rpi"})) {
    instruction.mode = to_whole_number;
    instruction.rounding = static_cast<rounding_mode>(*whole);
  } else if (!is_float(instruction.type)) {
    decoder::refuse("it names no rounding to an integer");
  } else if (input.take(".rna")) {
    instruction.rounding = rounding_mode::nearest_away;
  } else {
    input.take_rounding();
  }
}

semantics decode_pack(decoder& input) {
  input.require_one_of({".sat"});
  const ptx_type type = input.take_type(types::bytes | type_set{ptx_type::u16, ptx_type::s16});
  input.operands(input.take_source_type({ptx_type::s32}), 2);
  if (types::bytes.has(type) && input.take(".b32")) input.source(ptx_type::b32);
  return general<pack_integers>;
}

semantics decode_cvt(decoder& input) {
  if (input.take(".pack")) return decode_pack(input);
  const ptx_type to =
      input.take_type(any_integer | single_floats | types::half_pairs | type_set{ptx_type::tf32});
  const bool from_f32 = types::half_pairs.has(to) || to == ptx_type::tf32;
  const ptx_type from =
      input.take_source_type(from_f32 ? type_set{ptx_type::f32} : any_integer | single_floats);
  input.instruction.saturate = input.take(".sat");
  input.destination(to, fit::wider);
  input.source(from, fit::any);
  if (types::half_pairs.has(to)) input.source(from);
  if (!is_float(to) && !is_float(from)) return between_integers(input.draft());

  take_float_modifiers(input);
  if (!is_float(from)) return from_integer(input.draft());
  if (!is_float(to)) return general<float_to_integer>;
  if (input.take(".relu")) input.instruction.mode |= clamps_at_zero;
  if (input.take(".satfinite")) input.instruction.mode |= stays_finite;
  return general<float_to_float>;
}

constexpr auto rules = std::to_array<rule>({{"cvt", ptx_opcode::cvt, decode_cvt}});

}  // namespace

std::span<const rule> conversion_rules() { return rules; }

}  // namespace scanlab::emulator
