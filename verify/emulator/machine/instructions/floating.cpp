// Floating-point arithmetic in f16, bf16, f32 and f64.
//
// f32 and f64 use the host's IEEE arithmetic, under the instruction's rounding mode. The half
// formats compute in double and round once. Approximate instructions give the rounded true value,
// which is within their documented error. A `mul` and an `add` are never fused.
#include "verify/emulator/machine/instructions/floating.hpp"

#include <cfenv>
#include <cmath>

#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/float_format.hpp"

namespace scanlab::emulator {
namespace {

// The bits of `ptx_instruction::mode`, beside those in the header.
constexpr u8 approximate = 1;
constexpr u8 clamps_at_zero = 2;
constexpr u8 xors_signs = 4;

constexpr type_set any_float = types::floats | types::halves;

// The common case: f32 or f64, rounded to nearest, with no other modifier.

float like_gpu(float result, float /*a*/, float /*b*/, float /*c*/) {
  constexpr auto nan = static_cast<u32>(format_of(ptx_type::f32).canonical_nan());
  return std::isnan(result) ? std::bit_cast<float>(nan) : result;
}

double like_gpu(double result, double a, double b, double c) {
  if (!std::isnan(result)) [[likely]] {
    return result;
  }
  return std::bit_cast<double>(propagated_nan(to_word(a), to_word(b), to_word(c)));
}

template <class T>
T sum(T a, T b) {
  return like_gpu(a + b, a, b, T{});
}

template <class T>
T difference(T a, T b) {
  return like_gpu(a - b, a, b, T{});
}

template <class T>
T product(T a, T b) {
  return like_gpu(a * b, a, b, T{});
}

template <class T>
T quotient(T a, T b) {
  return like_gpu(a / b, b, a, T{});
}

template <class T>
T fused(T a, T b, T c) {
  return like_gpu(std::fma(a, b, c), a, b, c);
}

template <class T>
T magnitude(T a) {
  return like_gpu(std::abs(a), a, T{}, T{});
}

template <class T>
T negation(T a) {
  return like_gpu(-a, a, T{}, T{});
}

/// A number beats a NaN, and -0 is less than +0.
template <class T>
T smaller(T a, T b) {
  const bool take_a = std::isnan(b) || a < b || (a == b && std::signbit(a));
  return like_gpu(take_a ? a : b, a, b, T{});
}

template <class T>
T larger(T a, T b) {
  const bool take_a = std::isnan(b) || a > b || (a == b && !std::signbit(a));
  return like_gpu(take_a ? a : b, a, b, T{});
}

// Every case.

/// The operations that IEEE 754 rounds exactly.
template <class T>
T exactly_rounded(ptx_opcode opcode, T a, T b, T c) {
  switch (opcode) {
    case ptx_opcode::add:
      return a + b;
    case ptx_opcode::sub:
      return a - b;
    case ptx_opcode::mul:
      return a * b;
    case ptx_opcode::div:
      return a / b;
    case ptx_opcode::rcp:
      return 1 / a;
    case ptx_opcode::sqrt:
      return std::sqrt(a);
    default:
      return std::fma(a, b, c);
  }
}

/// a * b + c for half formats. The product is exact in a double. An inexact sum is made odd, so
/// that rounding it again gives what one rounding would have (Boldo and Melquiond, 2008).
double fused_for_rounding_again(double a, double b, double c) {
  const double exact_product = a * b;
  const double total = exact_product + c;
  const double part_of_c = total - exact_product;
  const double error = (exact_product - (total - part_of_c)) + (c - part_of_c);
  if (!std::isfinite(total) || error == 0 || to_word(total) % 2 == 1) return total;
  return std::nextafter(total, std::copysign(HUGE_VAL, error));
}

double approximation(ptx_opcode opcode, double a, double b) {
  constexpr double reciprocal_underflows = 0x1p126;
  switch (opcode) {
    case ptx_opcode::div:
      return std::abs(b) > reciprocal_underflows ? a * std::copysign(0.0, b) : a / b;
    case ptx_opcode::rsqrt:
      return 1 / std::sqrt(a);
    case ptx_opcode::sin:
      return std::sin(a);
    case ptx_opcode::cos:
      return std::cos(a);
    case ptx_opcode::lg2:
      return std::log2(a);
    case ptx_opcode::ex2:
      return std::exp2(a);
    case ptx_opcode::tanh:
      return std::tanh(a);
    default:
      return exactly_rounded(opcode, a, b, 0.0);
  }
}

double extreme(const ptx_instruction& instruction, double a, double b) {
  if ((instruction.mode & keeps_nan) != 0 && (std::isnan(a) || std::isnan(b))) return NAN;
  const auto choose = instruction.opcode == ptx_opcode::min ? smaller<double> : larger<double>;
  if ((instruction.mode & drops_signs) == 0) return choose(a, b);
  const bool negative = (instruction.mode & xors_signs) != 0 && std::signbit(a) != std::signbit(b);
  return std::copysign(choose(std::abs(a), std::abs(b)), negative ? -1 : 1);
}

double evaluate(const ptx_instruction& instruction, double a, double b, double c) {
  const ptx_opcode opcode = instruction.opcode;
  if (opcode == ptx_opcode::abs) return std::abs(a);
  if (opcode == ptx_opcode::neg) return -a;
  if (opcode == ptx_opcode::min || opcode == ptx_opcode::max) {
    const double of_two = extreme(instruction, a, b);
    return instruction.sources.size() == 3 ? extreme(instruction, of_two, c) : of_two;
  }
  if ((instruction.mode & approximate) != 0) return approximation(opcode, a, b);
  if (instruction.type == ptx_type::f32 || instruction.type == ptx_type::f32x2) {
    return exactly_rounded(opcode, static_cast<float>(a), static_cast<float>(b),
                           static_cast<float>(c));
  }
  if (opcode == ptx_opcode::fma && instruction.type != ptx_type::f64) {
    return fused_for_rounding_again(a, b, c);
  }
  return exactly_rounded(opcode, a, b, c);
}

/// `.ftz` flushes a result that would be subnormal if it were rounded to full precision, even if
/// the coarser rounding of subnormals takes it up to the smallest normal number. Twice the result
/// has full precision.
bool only_rounded_up_to_normal(const ptx_instruction& instruction, float_format format, double a,
                               double b, double c) {
  using enum ptx_opcode;
  const ptx_opcode opcode = instruction.opcode;
  if (opcode != mul && opcode != fma && opcode != div && opcode != rcp) return false;
  const double twice = evaluate(instruction, opcode == rcp ? a / 2 : a * 2, b, c * 2);
  return format.magnitude(format.narrow(twice, rounding_mode::nearest_even)) <
         2 * format.smallest_normal();
}

u64 one_result(const ptx_instruction& instruction, u64 a, u64 b, u64 c) {
  const float_format format = format_of(instruction.type);
  const auto operand = [&](u64 bits) { return float_operand(instruction, format, bits); };
  double value = evaluate(instruction, operand(a), operand(b), operand(c));
  if (instruction.saturate) value = saturated(value);
  if ((instruction.mode & clamps_at_zero) != 0 && value <= 0) value = 0;
  if (std::isnan(value) && instruction.type == ptx_type::f64) {
    return instruction.opcode == ptx_opcode::div ? propagated_nan(b, a, c)
                                                 : propagated_nan(a, b, c);
  }
  const u64 bits = format.narrow(value, rounding_mode::nearest_even);
  if (!instruction.flush_subnormals) return bits;
  const bool tiny =
      format.magnitude(bits) == format.smallest_normal() &&
      only_rounded_up_to_normal(instruction, format, operand(a), operand(b), operand(c));
  return tiny ? bits & format.sign_bit() : format.flush(bits);
}

/// The host's rounding mode changes only around an opaque call, where the compiler cannot move any
/// arithmetic past it.
void with_directed_rounding(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  constexpr std::array<int, 4> host_modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(host_modes[static_cast<std::size_t>(instruction.rounding)]);
  run_general(float_result, warp, instruction, lanes);
  std::fesetround(FE_TONEAREST);
}

/// rcp and rsqrt with `.approx.ftz.f64` work on the upper word alone.
u64 coarse_result(const ptx_instruction& instruction, const source_bits& in) {
  constexpr u64 upper_word = ~low_bits(32);
  constexpr float_format format = format_of(ptx_type::f64);
  const u64 bits = one_result(instruction, in.a & upper_word, 0, 0);
  return (format.is_nan(bits) ? format.canonical_nan() : bits) & upper_word;
}

u64 copy_sign(const ptx_instruction& instruction, const source_bits& in) {
  const float_format format = format_of(instruction.type);
  return (in.a & format.sign_bit()) | format.magnitude(in.b);
}

/// In the order of the modifiers in `decode_testp`. PTX counts zero as normal.
u64 test_property(const ptx_instruction& instruction, const source_bits& in) {
  const float_format format = format_of(instruction.type);
  const bool finite = format.magnitude(in.a) < format.infinity();
  const bool nan = format.is_nan(in.a);
  const bool subnormal = format.flush(in.a) != in.a;
  const std::array properties{finite, !finite && !nan, !nan, nan, finite && !subnormal, subnormal};
  return properties[instruction.mode] ? 1 : 0;
}

// Rules.

void take_flush(decoder& input) {
  input.instruction.flush_subnormals =
      input.instruction.type != ptx_type::f64 && input.take(".ftz");
}

template <class T>
semantics dense_form(ptx_opcode opcode) {
  switch (opcode) {
    case ptx_opcode::add:
      return dense<sum<T>>;
    case ptx_opcode::sub:
      return dense<difference<T>>;
    case ptx_opcode::mul:
      return dense<product<T>>;
    case ptx_opcode::div:
      return dense<quotient<T>>;
    case ptx_opcode::fma:
      return dense<fused<T>>;
    case ptx_opcode::abs:
      return dense<magnitude<T>>;
    case ptx_opcode::neg:
      return dense<negation<T>>;
    case ptx_opcode::min:
      return dense<smaller<T>>;
    case ptx_opcode::max:
      return dense<larger<T>>;
    default:
      return general<float_result>;
  }
}

semantics fastest_form(const ptx_instruction& instruction) {
  if (instruction.rounding != rounding_mode::nearest_even) return with_directed_rounding;
  if (instruction.flush_subnormals || instruction.saturate || instruction.mode != 0 ||
      !types::floats.has(instruction.type)) {
    return general<float_result>;
  }
  return instruction.type == ptx_type::f32 ? dense_form<float>(instruction.opcode)
                                           : dense_form<double>(instruction.opcode);
}

semantics decode_arithmetic(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  const ptx_type type = input.take_type(any_float | type_set{ptx_type::f32x2});
  const bool is_fma = instruction.opcode == ptx_opcode::fma;
  if (types::halves.has(type)) {
    input.take(".rn");
    if (is_fma && input.take(".relu")) instruction.mode = clamps_at_zero;
  } else {
    input.take_rounding();
  }
  take_flush(input);
  instruction.saturate = type != ptx_type::f64 && input.take(".sat");
  input.operands(type, is_fma ? 3 : 2);
  return fastest_form(instruction);
}

/// div, rcp and sqrt are either rounded or approximate.
semantics decode_inverse(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  const bool divides = instruction.opcode == ptx_opcode::div;
  const ptx_type type = input.take_type(types::floats);
  input.operands(type, divides ? 2 : 1);
  take_flush(input);
  if (input.take(".approx")) {
    instruction.mode = approximate;
  } else if (!(divides && input.take(".full")) && !input.take_rounding()) {
    decoder::refuse("it names no rounding mode");
  }
  if (type == ptx_type::f64 && instruction.mode == approximate && input.take(".ftz")) {
    instruction.flush_subnormals = true;
    return general<coarse_result>;
  }
  return fastest_form(instruction);
}

semantics decode_approximation(decoder& input) {
  const ptx_opcode opcode = input.instruction.opcode;
  input.require_one_of({".approx"});
  input.instruction.mode = approximate;
  const bool has_halves = opcode == ptx_opcode::ex2 || opcode == ptx_opcode::tanh;
  const type_set others = opcode == ptx_opcode::rsqrt ? types::floats : type_set{ptx_type::f32};
  const ptx_type type = input.take_type(has_halves ? others | types::halves : others);
  input.operands(type, 1);
  input.instruction.flush_subnormals = input.take(".ftz");
  const bool coarse = type == ptx_type::f64 && input.instruction.flush_subnormals;
  return coarse ? &general<coarse_result> : &general<float_result>;
}

semantics decode_abs_or_neg(decoder& input) {
  input.operands(input.take_type(any_float), 1);
  take_flush(input);
  return fastest_form(input.instruction);
}

semantics decode_min_or_max(decoder& input) {
  input.operands(input.take_type(any_float), 2);
  take_flush(input);
  if (input.take(".NaN")) input.instruction.mode |= keeps_nan;
  if (input.instruction.type == ptx_type::f32 && input.operands_left() == 1) {
    input.source(ptx_type::f32);
    if (input.take(".abs")) input.instruction.mode |= drops_signs;
    return general<float_result>;
  }
  if (input.take(".xorsign")) {
    input.require_one_of({".abs"});
    input.instruction.mode |= xors_signs | drops_signs;
  }
  return fastest_form(input.instruction);
}

semantics decode_copysign(decoder& input) {
  input.operands(input.take_type(types::floats), 2);
  return general<copy_sign>;
}

semantics decode_testp(decoder& input) {
  input.instruction.mode = input.require_one_of(
      {".finite", ".infinite", ".number", ".notanumber", ".normal", ".subnormal"});
  input.destination(ptx_type::pred);
  input.source(input.take_type(types::floats));
  return general<test_property>;
}

constexpr auto rules = std::to_array<rule>({
    {"add", ptx_opcode::add, decode_arithmetic},
    {"sub", ptx_opcode::sub, decode_arithmetic},
    {"mul", ptx_opcode::mul, decode_arithmetic},
    {"fma", ptx_opcode::fma, decode_arithmetic},
    {"mad", ptx_opcode::fma, decode_arithmetic},
    {"div", ptx_opcode::div, decode_inverse},
    {"rcp", ptx_opcode::rcp, decode_inverse},
    {"sqrt", ptx_opcode::sqrt, decode_inverse},
    {"rsqrt", ptx_opcode::rsqrt, decode_approximation},
    {"sin", ptx_opcode::sin, decode_approximation},
    {"cos", ptx_opcode::cos, decode_approximation},
    {"lg2", ptx_opcode::lg2, decode_approximation},
    {"ex2", ptx_opcode::ex2, decode_approximation},
    {"tanh", ptx_opcode::tanh, decode_approximation},
    {"abs", ptx_opcode::abs, decode_abs_or_neg},
    {"neg", ptx_opcode::neg, decode_abs_or_neg},
    {"min", ptx_opcode::min, decode_min_or_max},
    {"max", ptx_opcode::max, decode_min_or_max},
    {"copysign", ptx_opcode::copysign, decode_copysign},
    {"testp", ptx_opcode::testp, decode_testp},
});

}  // namespace

u64 float_result(const ptx_instruction& instruction, const source_bits& in) {
  if (!types::half_pairs.has(instruction.type) && instruction.type != ptx_type::f32x2) {
    return one_result(instruction, in.a, in.b, in.c);
  }
  const unsigned width = bits_in(instruction.type) / 2;
  const auto half = [&](unsigned shift) {
    const auto of = [&](u64 pair) { return pair >> shift & low_bits(width); };
    return one_result(instruction, of(in.a), of(in.b), of(in.c)) << shift;
  };
  return half(0) | half(width);
}

std::span<const rule> float_rules() { return rules; }

}  // namespace scanlab::emulator
