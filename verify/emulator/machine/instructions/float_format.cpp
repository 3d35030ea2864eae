#include "verify/emulator/machine/instructions/float_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace scanlab::emulator {
namespace {

constexpr float_format single_format = format_of(ptx_type::f32);
constexpr float_format double_format = format_of(ptx_type::f64);

/// A finite value as significand * 2^exponent.
struct scaled_integer {
  u64 significand;
  int exponent;
};

scaled_integer split(float_format format, u64 bits) {
  const auto biased = static_cast<int>(format.magnitude(bits) >> format.fraction_bits);
  const u64 hidden_bit = biased != 0 ? u64{1} << format.fraction_bits : 0;
  return {hidden_bit | (bits & low_bits(format.fraction_bits)),
          std::max(biased, 1) - format.bias() - static_cast<int>(format.fraction_bits)};
}

/// Does this mode take an inexact value of this sign away from zero, however small the excess?
bool leans_outward(rounding_mode mode, bool negative) {
  return mode == (negative ? rounding_mode::down : rounding_mode::up);
}

bool is_nearest(rounding_mode mode) {
  return mode == rounding_mode::nearest_even || mode == rounding_mode::nearest_away;
}

/// significand / 2^places, rounded.
u64 drop_places(u64 significand, unsigned places, bool negative, rounding_mode mode) {
  const u64 kept = places < 64 ? significand >> places : 0;
  const u64 excess = significand & low_bits(places);
  if (excess == 0) return kept;
  if (!is_nearest(mode)) return kept + (leans_outward(mode, negative) ? 1 : 0);
  if (places > 64) return kept;
  const u64 half = u64{1} << (places - 1);
  const bool tie_goes_up = mode == rounding_mode::nearest_away || kept % 2 == 1;
  return kept + (excess > half || (excess == half && tie_goes_up) ? 1 : 0);
}

}  // namespace

double float_format::widen(u64 bits) const {
  if (fraction_bits == double_format.fraction_bits) return std::bit_cast<double>(bits);

  if (exponent_bits == single_format.exponent_bits) {
    return std::bit_cast<float>(
        static_cast<u32>(bits << (single_format.fraction_bits - fraction_bits)));
  }
  const auto [significand, exponent] = split(*this, bits);
  double value = std::ldexp(static_cast<double>(significand), exponent);
  if (magnitude(bits) >= infinity()) value = is_nan(bits) ? NAN : HUGE_VAL;
  return (bits & sign_bit()) != 0 ? -value : value;
}

u64 float_format::round(bool negative, u64 significand, int exponent, rounding_mode mode) const {
  const u64 sign = negative ? sign_bit() : 0;
  if (significand == 0) return sign;
  const int leading = exponent + static_cast<int>(std::bit_width(significand)) - 1;
  const int binade = std::max(leading, 1 - bias());  // Subnormals share the lowest.
  const int places = binade - static_cast<int>(fraction_bits) - exponent;
  const u64 rounded = places <= 0
                          ? significand << -places
                          : drop_places(significand, static_cast<unsigned>(places), negative, mode);
  // The hidden bit adds one to the exponent field, and so does a carry out of the fraction.
  const u64 bits = (static_cast<u64>(binade + bias() - 1) << fraction_bits) + rounded;
  if (bits < infinity()) return sign | bits;
  return sign | (is_nearest(mode) || leans_outward(mode, negative) ? infinity() : infinity() - 1);
}

u64 float_format::narrow(double value, rounding_mode mode) const {
  const auto bits = std::bit_cast<u64>(value);
  if (fraction_bits == double_format.fraction_bits) return bits;
  if (std::isnan(value)) return canonical_nan();
  if (fraction_bits == single_format.fraction_bits && mode == rounding_mode::nearest_even) {
    return std::bit_cast<u32>(static_cast<float>(value));
  }
  if (std::isinf(value)) return infinity() | (value < 0 ? sign_bit() : 0);
  const auto [significand, exponent] = split(double_format, bits);
  return round(std::signbit(value), significand, exponent, mode);
}

u64 propagated_nan(u64 a, u64 b, u64 c) {
  constexpr u64 quiet = u64{1} << (double_format.fraction_bits - 1);
  for (const u64 operand : {b, c, a}) {
    if (double_format.is_nan(operand)) return operand | quiet;
  }
  return double_format.sign_bit() | double_format.infinity() | quiet;
}

}  // namespace scanlab::emulator
