// Logic, shifts and bit fields. Unlike C++, PTX defines a shift by the width or more.
#include <algorithm>

#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {
namespace {

// The bits of `ptx_instruction::mode`.
constexpr u8 clamps = 1;
constexpr u8 to_the_right = 2;
constexpr u8 gives_shift_amount = 4;

constexpr u64 not_found = 0xFFFFFFFF;

template <class T>
T both(T a, T b) {
  return a & b;
}

template <class T>
T either(T a, T b) {
  return a | b;
}

template <class T>
T exactly_one(T a, T b) {
  return a ^ b;
}

template <class T>
T complement(T a) {
  return ~a;
}

/// A predicate is a lane mask, so one operation serves the whole warp. `not` is `xor` with true.
template <lane_mask (*Operation)(lane_mask, lane_mask)>
void on_predicates(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const std::span<const ptx_operand> sources = instruction.sources;
  const lane_mask second = sources.size() > 1 ? read_predicate(warp, sources[1]) : all_lanes;
  write_predicate(warp, instruction.destinations[0], lanes,
                  Operation(read_predicate(warp, sources[0]), second));
}

template <class T>
constexpr u32 width_of = sizeof(T) * 8;

template <class T>
T shift_left(T a, u32 amount) {
  return amount < width_of<T> ? static_cast<T>(a << amount) : 0;
}

template <class T>
T shift_right(T a, u32 amount) {
  if constexpr (std::is_signed_v<T>) return static_cast<T>(a >> std::min(amount, width_of<T> - 1));
  return amount < width_of<T> ? static_cast<T>(a >> amount) : 0;
}

// The rule has checked that these amounts are below the width.
template <class T>
T shift_all_left(T a, uniform amount) {
  return static_cast<T>(a << amount.value);
}

template <class T>
T shift_all_right(T a, uniform amount) {
  return static_cast<T>(a >> amount.value);
}

/// A count of bits in a word: `.clamp` stops it at 32, and `.wrap` takes it modulo 32.
u64 bit_count(const ptx_instruction& instruction, u64 count) {
  return (instruction.mode & clamps) != 0 ? std::min<u64>(count, 32) : count % 32;
}

u64 funnel_shift(const ptx_instruction& instruction, const source_bits& in) {
  const u64 joined = (in.b << 32U) | in.a;
  const u64 amount = bit_count(instruction, in.c);
  return (instruction.mode & to_the_right) != 0 ? joined >> amount : (joined << amount) >> 32U;
}

u64 logical_not(const ptx_instruction& /*instruction*/, const source_bits& in) {
  return in.a == 0 ? 1 : 0;
}

/// `d` is a truth table, indexed by the bits of a, b and c.
u64 look_up_bits(const ptx_instruction& /*instruction*/, const source_bits& in) {
  u64 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if (((in.d >> row) & 1U) == 0) continue;
    result |= ((row & 4U) != 0 ? in.a : ~in.a) & ((row & 2U) != 0 ? in.b : ~in.b) &
              ((row & 1U) != 0 ? in.c : ~in.c);
  }
  return result;
}

/// Spelled out because it then vectorises; std::popcount is a call on a baseline x86-64.
u32 count_ones(u32 a) {
  a -= (a >> 1U) & 0x55555555U;
  a = (a & 0x33333333U) + ((a >> 2U) & 0x33333333U);
  a = (a + (a >> 4U)) & 0x0F0F0F0FU;
  a += a >> 8U;
  return (a + (a >> 16U)) & 0x3FU;
}

u32 count_ones_wide(u64 a) {
  return count_ones(static_cast<u32>(a)) + count_ones(static_cast<u32>(a >> 32U));
}

u64 leading_zeros(const ptx_instruction& instruction, const source_bits& in) {
  return bits_in(instruction.type) - static_cast<unsigned>(std::bit_width(in.a));
}

/// The highest bit that differs from the sign.
u64 find_highest(const ptx_instruction& instruction, const source_bits& in) {
  u64 bits = extend(instruction.type, in.a);
  if (is_signed(instruction.type) && static_cast<s64>(bits) < 0) bits = ~bits;
  if (bits == 0) return not_found;
  const u64 position = std::bit_width(bits) - 1;
  return (instruction.mode & gives_shift_amount) != 0 ? bits_in(instruction.type) - 1 - position
                                                      : position;
}

/// The c-th set bit of a, counting up or down from bit b.
u64 find_nth_set(const ptx_instruction& /*instruction*/, const source_bits& in) {
  const s64 offset = sign_extend(in.c, 32);
  if (offset == 0) return in.b < 32 && ((in.a >> in.b) & 1U) != 0 ? in.b : not_found;
  s64 left = offset < 0 ? -offset : offset;
  for (u64 position = in.b; position < 32; position += offset < 0 ? ~u64{0} : 1) {
    if (((in.a >> position) & 1U) != 0 && --left == 0) return position;
  }
  return not_found;
}

u64 reverse_bits(const ptx_instruction& instruction, const source_bits& in) {
  u64 bits = __builtin_bswap64(in.a);
  bits = ((bits & 0xF0F0F0F0F0F0F0F0U) >> 4U) | ((bits & 0x0F0F0F0F0F0F0F0FU) << 4U);
  bits = ((bits & 0xCCCCCCCCCCCCCCCCU) >> 2U) | ((bits & 0x3333333333333333U) << 2U);
  bits = ((bits & 0xAAAAAAAAAAAAAAAAU) >> 1U) | ((bits & 0x5555555555555555U) << 1U);
  return bits >> (64 - bits_in(instruction.type));
}

u64 extract_field(const ptx_instruction& instruction, const source_bits& in) {
  const u32 position = static_cast<u8>(in.b);
  const u32 length = static_cast<u8>(in.c);
  if (length == 0) return 0;
  if (!is_signed(instruction.type)) return shift_right(in.a, position) & low_bits(length);
  const s64 shifted = shift_right(static_cast<s64>(extend(instruction.type, in.a)), position);
  return static_cast<u64>(sign_extend(static_cast<u64>(shifted), std::min(length, 64U)));
}

u64 insert_field(const ptx_instruction& /*instruction*/, const source_bits& in) {
  const u32 position = static_cast<u8>(in.c);
  const u64 field = shift_left(low_bits(static_cast<u8>(in.d)), position);
  return (shift_left(in.a, position) & field) | (in.b & ~field);
}

u64 make_mask(const ptx_instruction& instruction, const source_bits& in) {
  return low_bits(bit_count(instruction, in.b)) << bit_count(instruction, in.a);
}

u64 extend_field(const ptx_instruction& instruction, const source_bits& in) {
  const auto length = static_cast<unsigned>(bit_count(instruction, in.b));
  if (length == 0) return 0;
  return is_signed(instruction.type) ? static_cast<u64>(sign_extend(in.a, length))
                                     : in.a & low_bits(length);
}

/// Each nibble of the selector picks a byte of b:a, or with its top bit, that byte's sign. The
/// named modes stand for fixed selectors, chosen by the two low bits of c.
u64 permute_bytes(const ptx_instruction& instruction, const source_bits& in) {
  static constexpr std::array<std::array<u16, 4>, 6> named_selectors{{
      {0x3210, 0x4321, 0x5432, 0x6543},  // .f4e
      {0x5670, 0x6701, 0x7012, 0x0123},  // .b4e
      {0x0000, 0x1111, 0x2222, 0x3333},  // .rc8
      {0x3210, 0x3211, 0x3222, 0x3333},  // .ecl
      {0x0000, 0x1110, 0x2210, 0x3210},  // .ecr
      {0x1010, 0x3232, 0x1010, 0x3232},  // .rc16
  }};
  const u64 selector =
      instruction.mode == 0 ? in.c : named_selectors[instruction.mode - 1][in.c % 4];
  const u64 bytes = (in.b << 32U) | in.a;
  u64 result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const u64 nibble = selector >> (4 * i);
    u64 byte = (bytes >> (8 * (nibble & 7U))) & 0xFFU;
    if ((nibble & 8U) != 0) byte = byte >= 0x80 ? 0xFF : 0;
    result |= byte << (8 * i);
  }
  return result;
}

// Rules.

semantics decode_logic(decoder& input) {
  using enum ptx_opcode;
  const ptx_opcode opcode = input.instruction.opcode;
  const ptx_type type = input.take_type(types::bits | type_set{ptx_type::pred});
  input.operands(type, opcode == not_ ? 1 : 2);
  if (type == ptx_type::pred) {
    if (opcode == and_) return on_predicates<both>;
    return opcode == or_ ? &on_predicates<either> : &on_predicates<exactly_one>;
  }
  return by_word(type, [&]<class T>(T) {
    if (opcode == and_) return &dense<both<T>>;
    if (opcode == or_) return &dense<either<T>>;
    return opcode == xor_ ? &dense<exactly_one<T>> : &dense<complement<T>>;
  });
}

semantics decode_shift(decoder& input) {
  const bool left = input.instruction.opcode == ptx_opcode::shl;
  const ptx_type type = input.take_type(left ? types::bits : types::bits | types::integers);
  input.operands(type, 1);
  input.source(ptx_type::u32);
  const ptx_operand& amount = input.draft().sources.back();
  const bool fixed = amount.kind == operand_kind::constant && amount.value < bits_in(type);
  if (left) {
    return by_word(type, [&]<class T>(T) {
      return fixed ? &dense<shift_all_left<T>> : &dense<shift_left<T>>;
    });
  }
  return by_integer_type(type, [&]<class T>(T) {
    return fixed ? &dense<shift_all_right<T>> : &dense<shift_right<T>>;
  });
}

void take_clamp(decoder& input) {
  if (input.require_one_of({".wrap", ".clamp"}) == 1) input.instruction.mode |= clamps;
}

semantics decode_shf(decoder& input) {
  if (input.require_one_of({".l", ".r"}) == 1) input.instruction.mode |= to_the_right;
  take_clamp(input);
  input.operands(input.take_type({ptx_type::b32}), 3);
  return general<funnel_shift>;
}

semantics decode_cnot(decoder& input) {
  input.operands(input.take_type(types::bits), 1);
  return general<logical_not>;
}

/// `lop3` with a second result: whether the first is not zero, joined with a predicate.
template <lane_mask (*Join)(lane_mask, lane_mask)>
void look_up_and_test(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  run_general(look_up_bits, warp, instruction, lanes);
  const u32* results = row_of<u32>(warp, instruction.destinations[0]);
  const lane_mask nonzero = lanes_where([&](unsigned lane) { return results[lane] != 0; });
  write_predicate(warp, instruction.destinations[1], lanes,
                  Join(nonzero, read_predicate(warp, instruction.sources.back())));
}

semantics decode_lop3(decoder& input) {
  const std::optional<u8> join = input.take_one_of({".and", ".or"});
  input.destination_and_predicate(input.take_type({ptx_type::b32}));
  for (int i = 0; i < 4; ++i) input.source(ptx_type::b32);
  if (input.draft().destinations.size() != (join ? 2 : 1)) {
    input.malformed("a predicate result and .and or .or go together");
  }
  if (!join) return general<look_up_bits>;
  input.source(ptx_type::pred);
  return *join == 0 ? look_up_and_test<both<lane_mask>> : look_up_and_test<either<lane_mask>>;
}

/// A 32-bit result from one source of the instruction's type.
ptx_type take_counted_operand(decoder& input, type_set allowed) {
  input.destination(ptx_type::u32);
  input.source(input.take_type(allowed));
  return input.instruction.type;
}

semantics decode_popc(decoder& input) {
  const bool wide = take_counted_operand(input, types::long_bits) == ptx_type::b64;
  return wide ? &dense<count_ones_wide> : &dense<count_ones>;
}

semantics decode_clz(decoder& input) {
  take_counted_operand(input, types::long_bits);
  return general<leading_zeros>;
}

semantics decode_bfind(decoder& input) {
  if (input.take(".shiftamt")) input.instruction.mode = gives_shift_amount;
  take_counted_operand(input, types::long_integers);
  return general<find_highest>;
}

semantics decode_fns(decoder& input) {
  input.operands(input.take_type({ptx_type::b32}), 3);
  return general<find_nth_set>;
}

semantics decode_brev(decoder& input) {
  input.operands(input.take_type(types::long_bits), 1);
  return general<reverse_bits>;
}

semantics decode_field(decoder& input) {
  const bool inserts = input.instruction.opcode == ptx_opcode::bfi;
  input.operands(input.take_type(inserts ? types::long_bits : types::long_integers),
                 inserts ? 2 : 1);
  input.source(ptx_type::u32);
  input.source(ptx_type::u32);
  return inserts ? &general<insert_field> : &general<extract_field>;
}

semantics decode_bmsk(decoder& input) {
  take_clamp(input);
  input.operands(input.take_type({ptx_type::b32}), 2);
  return general<make_mask>;
}

semantics decode_szext(decoder& input) {
  take_clamp(input);
  input.operands(input.take_type(types::words), 2);
  return general<extend_field>;
}

semantics decode_prmt(decoder& input) {
  if (const auto named = input.take_one_of({".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"})) {
    input.instruction.mode = *named + 1;
  }
  input.operands(input.take_type({ptx_type::b32}), 3);
  return general<permute_bytes>;
}

constexpr auto rules = std::to_array<rule>({
    {"and", ptx_opcode::and_, decode_logic}, {"or", ptx_opcode::or_, decode_logic},
    {"xor", ptx_opcode::xor_, decode_logic}, {"not", ptx_opcode::not_, decode_logic},
    {"shl", ptx_opcode::shl, decode_shift},  {"shr", ptx_opcode::shr, decode_shift},
    {"shf", ptx_opcode::shf, decode_shf},    {"cnot", ptx_opcode::cnot, decode_cnot},
    {"lop3", ptx_opcode::lop3, decode_lop3}, {"popc", ptx_opcode::popc, decode_popc},
    {"clz", ptx_opcode::clz, decode_clz},    {"bfind", ptx_opcode::bfind, decode_bfind},
    {"fns", ptx_opcode::fns, decode_fns},    {"brev", ptx_opcode::brev, decode_brev},
    {"bfe", ptx_opcode::bfe, decode_field},  {"bfi", ptx_opcode::bfi, decode_field},
    {"bmsk", ptx_opcode::bmsk, decode_bmsk}, {"szext", ptx_opcode::szext, decode_szext},
    {"prmt", ptx_opcode::prmt, decode_prmt},
});

}  // namespace

std::span<const rule> bit_rules() { return rules; }

}  // namespace scanlab::emulator
