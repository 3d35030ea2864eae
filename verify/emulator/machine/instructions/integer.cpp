// Integer arithmetic. Everything wraps, so it is done on unsigned types wherever the sign does not
// matter.
#include <algorithm>

#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {
namespace {

__extension__ using s128 = __int128;
__extension__ using u128 = unsigned __int128;

constexpr type_set packed_halves{ptx_type::u16x2, ptx_type::s16x2};

// The bits of `ptx_instruction::mode`.
constexpr u8 high_part = 1;
constexpr u8 writes_carry = 2;
constexpr u8 clamps_at_zero = 4;
constexpr u8 sums_fields = 8;

template <class T>
T sum(T a, T b) {
  return a + b;
}

template <class T>
T difference(T a, T b) {
  return a - b;
}

template <class T>
T negation(T a) {
  return 0 - a;
}

template <class T>
T product(T a, T b) {
  return a * b;
}

template <class T>
T product_plus(T a, T b, T c) {
  return a * b + c;
}

template <class T>
using twice_as_wide = std::conditional_t<sizeof(T) == sizeof(u16), u32, u64>;

template <class T>
twice_as_wide<T> wide_product(T a, T b) {
  return static_cast<twice_as_wide<T>>(a) * static_cast<twice_as_wide<T>>(b);
}

template <class T>
T high_product(T a, T b) {
  return static_cast<T>(wide_product(a, b) >> (8 * sizeof(T)));
}

template <class T>
twice_as_wide<T> wide_product_plus(T a, T b, twice_as_wide<T> c) {
  return wide_product(a, b) + c;
}

template <class T>
T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
T larger(T a, T b) {
  return a < b ? b : a;
}

/// The number that the bits stand for, with room to compute.
s128 number(ptx_type type, u64 bits) {
  const u64 extended = extend(type, bits);
  return is_signed(type) ? s128{static_cast<s64>(extended)} : s128{extended};
}

u64 saturate(const ptx_instruction& instruction, s128 value) {
  return static_cast<u64>(instruction.saturate ? std::clamp<s128>(value, INT32_MIN, INT32_MAX)
                                               : value);
}

u64 saturating_add_or_subtract(const ptx_instruction& instruction, const source_bits& in) {
  const s128 b = number(instruction.type, in.b);
  return saturate(instruction, number(instruction.type, in.a) +
                                   (instruction.opcode == ptx_opcode::add ? b : -b));
}

/// The low or the high half of a * b.
u64 half_of_product(const ptx_instruction& instruction, u64 a, u64 b) {
  const ptx_type type = instruction.type;
  const u128 whole = static_cast<u128>(number(type, a)) * static_cast<u128>(number(type, b));
  return static_cast<u64>((instruction.mode & high_part) != 0 ? whole >> bits_in(type) : whole);
}

u64 half_product_plus(const ptx_instruction& instruction, const source_bits& in) {
  const ptx_type type = instruction.type;
  return saturate(instruction,
                  number(type, half_of_product(instruction, in.a, in.b)) + number(type, in.c));
}

u64 product_of_24_bits_plus(const ptx_instruction& instruction, const source_bits& in) {
  constexpr unsigned width = 24;
  const ptx_type type = instruction.type;
  const auto factor = [&](u64 bits) {
    return is_signed(type) ? sign_extend(bits, width) : static_cast<s64>(bits & low_bits(width));
  };
  const s64 part = (factor(in.a) * factor(in.b)) >> ((instruction.mode & high_part) != 0 ? 16 : 0);
  return saturate(instruction, number(type, static_cast<u64>(part)) + number(type, in.c));
}

/// PTX leaves division by zero to the machine. GPUs give all ones.
u64 divide(const ptx_instruction& instruction, const source_bits& in) {
  const u64 a = extend(instruction.type, in.a);
  const u64 b = extend(instruction.type, in.b);
  const bool remainder = instruction.opcode == ptx_opcode::rem;
  if (b == 0) return ~u64{0};
  if (!is_signed(instruction.type)) return remainder ? a % b : a / b;
  if (static_cast<s64>(b) == -1) return remainder ? 0 : 0 - a;  // The host would trap on overflow.
  const auto dividend = static_cast<s64>(a);
  const auto divisor = static_cast<s64>(b);
  return static_cast<u64>(remainder ? dividend % divisor : dividend / divisor);
}

void divide_lanes(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  if (!warp.run->followers.empty()) {
    const per_lane<u64> divisors = read_lanes(warp, instruction.sources[1]);
    const lane_mask zeros = lanes & lanes_where([&](unsigned lane) { return divisors[lane] == 0; });
    if (zeros != 0) notify(*warp.run, &observer::on_division_by_zero, warp, instruction, zeros);
  }
  run_general(divide, warp, instruction, lanes);
}

/// |a - b| + c, which is also |a| when there is no b or c.
u64 distance_plus(const ptx_instruction& instruction, const source_bits& in) {
  const s128 gap = number(instruction.type, in.a) - number(instruction.type, in.b);
  return static_cast<u64>(gap < 0 ? -gap : gap) + in.c;
}

/// The `index`-th field of `width` bits.
s64 field(u64 bits, unsigned index, unsigned width, bool has_sign) {
  const u64 shifted = bits >> (index * width);
  return has_sign ? sign_extend(shifted, width) : static_cast<s64>(shifted & low_bits(width));
}

/// add, min and max on each half of a word, or with `.relu`.
u64 for_each_field(const ptx_instruction& instruction, const source_bits& in) {
  const unsigned width = packed_halves.has(instruction.type) ? 16 : 32;
  u64 result = 0;
  for (unsigned i = 0; i < 32 / width; ++i) {
    const s64 a = field(in.a, i, width, is_signed(instruction.type));
    const s64 b = field(in.b, i, width, is_signed(instruction.type));
    s64 value = instruction.opcode == ptx_opcode::min ? std::min(a, b) : std::max(a, b);
    if (instruction.opcode == ptx_opcode::add) value = a + b;
    if ((instruction.mode & clamps_at_zero) != 0) value = std::max<s64>(value, 0);
    result |= (static_cast<u64>(value) & low_bits(width)) << (i * width);
  }
  return result;
}

/// |a - b| for each unsigned field, kept in its place or added to c.
template <unsigned Width>
u64 distance_of_fields(const ptx_instruction& instruction, const source_bits& in) {
  const bool sums = (instruction.mode & sums_fields) != 0;
  u64 result = sums ? in.c : 0;
  for (unsigned i = 0; i < 32 / Width; ++i) {
    const s64 gap = field(in.a, i, Width, false) - field(in.b, i, Width, false);
    result += static_cast<u64>(gap < 0 ? -gap : gap) << (sums ? 0 : i * Width);
  }
  return result;
}

u64 dot_product(const ptx_instruction& instruction, const source_bits& in) {
  const unsigned terms = instruction.opcode == ptx_opcode::dp4a ? 4 : 2;
  const unsigned first_byte = (instruction.mode & high_part) != 0 ? 2 : 0;
  u64 total = in.c;
  for (unsigned i = 0; i < terms; ++i) {
    total += static_cast<u64>(field(in.a, i, 32 / terms, is_signed(instruction.type)) *
                              field(in.b, first_byte + i, 8, is_signed(instruction.source_type)));
  }
  return total;
}

/// add, sub and mad that read or write the carry flag. A subtraction adds the complement, so the
/// flag is set when there is no borrow. That shows only when one chain mixes the two.
void with_carry(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  using enum ptx_opcode;
  const ptx_opcode opcode = instruction.opcode;
  const bool subtracts = opcode == sub || opcode == subc;
  const bool reads_carry = opcode == addc || opcode == subc || opcode == madc;
  const u64 mask = low_bits(bits_in(instruction.type));
  for (const unsigned lane : each_lane(lanes)) {
    u64 a = warp.value(instruction.sources[0], lane);
    const u64 b = warp.value(instruction.sources.back(), lane);
    if (opcode == mad || opcode == madc) {
      a = half_of_product(instruction, a, warp.value(instruction.sources[1], lane)) & mask;
    }
    const bool carry_in = reads_carry ? has_lane(warp.carry, lane) : subtracts;
    const u128 total = u128{a} + (subtracts ? ~b & mask : b) + (carry_in ? 1 : 0);
    if ((instruction.mode & writes_carry) != 0) {
      warp.carry = total > mask ? warp.carry | lane_bit(lane) : warp.carry & ~lane_bit(lane);
    }
    write_lane(warp, instruction.destinations[0], lane, static_cast<u64>(total));
  }
}

// Rules.

void take_part(decoder& input) {
  if (input.require_one_of({".lo", ".hi"}) == 1) input.instruction.mode |= high_part;
}

bool take_saturation(decoder& input) {
  return input.instruction.saturate = input.instruction.type == ptx_type::s32 && input.take(".sat");
}

semantics decode_carrying(decoder& input) {
  const ptx_opcode opcode = input.instruction.opcode;
  const bool multiplies = opcode == ptx_opcode::mad || opcode == ptx_opcode::madc;
  if (multiplies) take_part(input);
  if (input.take(".cc")) input.instruction.mode |= writes_carry;
  input.operands(input.take_type(types::long_integers), multiplies ? 3 : 2);
  return with_carry;
}

bool take_carry_out(decoder& input) {
  if (input.take(".cc")) input.instruction.mode |= writes_carry;
  return (input.instruction.mode & writes_carry) != 0;
}

semantics decode_add_or_sub(decoder& input) {
  if (take_carry_out(input)) return decode_carrying(input);
  const bool adds = input.instruction.opcode == ptx_opcode::add;
  const ptx_type type = input.take_type(adds ? types::integers | packed_halves : types::integers);
  input.operands(type, 2);
  if (packed_halves.has(type)) return general<for_each_field>;
  if (take_saturation(input)) return general<saturating_add_or_subtract>;
  return by_word(type, [&]<class T>(T) { return adds ? &dense<sum<T>> : &dense<difference<T>>; });
}

semantics decode_wide_product(decoder& input, bool adds) {
  const ptx_type type = input.take_type(types::words | type_set{ptx_type::u16, ptx_type::s16});
  const ptx_type wide = size_of(type) == sizeof(u16) ? ptx_type::b32 : ptx_type::b64;
  input.destination(wide);
  input.source(type);
  input.source(type);
  if (adds) input.source(wide);
  return by_integer_type(type, [&]<class T>(T) -> semantics {
    if constexpr (sizeof(T) == sizeof(u64)) {
      return nullptr;
    } else {
      return adds ? &dense<wide_product_plus<T>> : &dense<wide_product<T>>;
    }
  });
}

semantics decode_mul_or_mad(decoder& input) {
  const bool adds = input.instruction.opcode == ptx_opcode::mad;
  if (adds && take_carry_out(input)) return decode_carrying(input);
  if (input.take(".wide")) return decode_wide_product(input, adds);
  take_part(input);
  const ptx_type type = input.take_type(types::integers);
  input.operands(type, adds ? 3 : 2);
  if ((input.instruction.mode & high_part) != 0) {
    // This is how compilers divide by a constant.
    if (!adds && type == ptx_type::u32) return dense<high_product<u32>>;
    if (!adds && type == ptx_type::s32) return dense<high_product<s32>>;
    if (adds) take_saturation(input);
    return general<half_product_plus>;
  }
  return by_word(type,
                 [&]<class T>(T) { return adds ? &dense<product_plus<T>> : &dense<product<T>>; });
}

semantics decode_24_bit_product(decoder& input) {
  const bool adds = input.instruction.opcode == ptx_opcode::mad24;
  take_part(input);
  input.operands(input.take_type(types::words), adds ? 3 : 2);
  if (adds) take_saturation(input);
  return general<product_of_24_bits_plus>;
}

semantics decode_div_or_rem(decoder& input) {
  input.operands(input.take_type(types::integers), 2);
  return divide_lanes;
}

semantics decode_abs_or_neg(decoder& input) {
  const ptx_type type = input.take_type({ptx_type::s16, ptx_type::s32, ptx_type::s64});
  input.operands(type, 1);
  if (input.instruction.opcode == ptx_opcode::abs) return general<distance_plus>;
  return by_word(type, []<class T>(T) { return &dense<negation<T>>; });
}

semantics decode_min_or_max(decoder& input) {
  const ptx_type type = input.take_type(types::integers | packed_halves);
  input.operands(type, 2);
  if (is_signed(type) && size_of(type) == sizeof(u32) && input.take(".relu")) {
    input.instruction.mode = clamps_at_zero;
  }
  if (packed_halves.has(type) || input.instruction.mode != 0) return general<for_each_field>;
  const bool is_min = input.instruction.opcode == ptx_opcode::min;
  return by_integer_type(
      type, [&]<class T>(T) { return is_min ? &dense<smaller<T>> : &dense<larger<T>>; });
}

semantics decode_sad(decoder& input) {
  input.operands(input.take_type(types::integers), 3);
  return general<distance_plus>;
}

/// These are the only video instructions that CUDA's SIMD intrinsics still compile to.
template <unsigned Width>
semantics decode_vabsdiff(decoder& input) {
  for (int operand = 0; operand < 3; ++operand) input.take_type({ptx_type::u32});
  if (input.take(".add")) input.instruction.mode = sums_fields;
  input.operands(ptx_type::u32, 3);
  return general<distance_of_fields<Width>>;
}

semantics decode_dot_product(decoder& input) {
  if (input.instruction.opcode == ptx_opcode::dp2a) take_part(input);
  input.operands(input.take_type(types::words), 3);
  input.take_source_type(types::words);
  return general<dot_product>;
}

constexpr auto rules = std::to_array<rule>({
    {"add", ptx_opcode::add, decode_add_or_sub},
    {"sub", ptx_opcode::sub, decode_add_or_sub},
    {"mul", ptx_opcode::mul, decode_mul_or_mad},
    {"mad", ptx_opcode::mad, decode_mul_or_mad},
    {"div", ptx_opcode::div, decode_div_or_rem},
    {"rem", ptx_opcode::rem, decode_div_or_rem},
    {"abs", ptx_opcode::abs, decode_abs_or_neg},
    {"neg", ptx_opcode::neg, decode_abs_or_neg},
    {"min", ptx_opcode::min, decode_min_or_max},
    {"max", ptx_opcode::max, decode_min_or_max},
    {"addc", ptx_opcode::addc, decode_carrying},
    {"subc", ptx_opcode::subc, decode_carrying},
    {"madc", ptx_opcode::madc, decode_carrying},
    {"mul24", ptx_opcode::mul24, decode_24_bit_product},
    {"mad24", ptx_opcode::mad24, decode_24_bit_product},
    {"sad", ptx_opcode::sad, decode_sad},
    {"vabsdiff2", ptx_opcode::sad, decode_vabsdiff<16>},
    {"vabsdiff4", ptx_opcode::sad, decode_vabsdiff<8>},
    {"dp4a", ptx_opcode::dp4a, decode_dot_product},
    {"dp2a", ptx_opcode::dp2a, decode_dot_product},
});

}  // namespace

std::span<const rule> integer_rules() { return rules; }

}  // namespace scanlab::emulator
