// The binary floating-point formats, and exact rounding into each of them in software.
// Every value of every format is a double too, so `double` is the common currency.
#pragma once

#include "verify/emulator/machine/instruction.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {

struct float_format {
  unsigned exponent_bits;
  unsigned fraction_bits;

  [[nodiscard]] constexpr u64 sign_bit() const { return u64{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] constexpr u64 infinity() const { return low_bits(exponent_bits) << fraction_bits; }
  [[nodiscard]] constexpr u64 smallest_normal() const { return u64{1} << fraction_bits; }
  [[nodiscard]] constexpr int bias() const { return static_cast<int>(low_bits(exponent_bits - 1)); }
  /// The one NaN that a GPU's arithmetic gives in every format but f64.
  [[nodiscard]] constexpr u64 canonical_nan() const { return sign_bit() - 1; }

  [[nodiscard]] constexpr u64 magnitude(u64 bits) const { return bits & (sign_bit() - 1); }
  [[nodiscard]] constexpr bool is_nan(u64 bits) const { return magnitude(bits) > infinity(); }
  /// A subnormal becomes a zero of its sign.
  [[nodiscard]] constexpr u64 flush(u64 bits) const {
    return (bits & infinity()) == 0 ? bits & sign_bit() : bits;
  }

  [[nodiscard]] double widen(u64 bits) const;
  [[nodiscard]] u64 narrow(double value, rounding_mode mode) const;
  /// Rounds significand * 2^exponent.
  [[nodiscard]] u64 round(bool negative, u64 significand, int exponent, rounding_mode mode) const;
};

/// Of a pair such as f16x2, the format of each half.
constexpr float_format format_of(ptx_type type) {
  switch (type) {
    case ptx_type::f16:
    case ptx_type::f16x2:
      return {5, 10};
    case ptx_type::bf16:
    case ptx_type::bf16x2:
      return {8, 7};
    case ptx_type::tf32:
      return {8, 10};
    case ptx_type::f64:
      return {11, 52};
    default:
      return {8, 23};
  }
}

/// `.sat`: into [0, 1], with +0 for a NaN.
constexpr double saturated(double value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

/// An operand of the instruction, flushed if it says `.ftz`.
inline double float_operand(const ptx_instruction& instruction, float_format format, u64 bits) {
  return format.widen(instruction.flush_subnormals ? format.flush(bits) : bits);
}

/// The NaN that f64 arithmetic gives: the first among b, c and a, made quiet, or else the default.
u64 propagated_nan(u64 a, u64 b, u64 c);

}  // namespace scanlab::emulator
