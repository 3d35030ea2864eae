// An algebra is everything that an algorithm is a template of: item types and an operator.
// algebras.cpp has the same things at run time.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/accumulator.hpp"
#include "core/operators.hpp"
#include "verify/testing/detail/hard_items.hpp"
#include "tests/properties/kit/shared_kit.hpp"

namespace scanlab::testing {

/// `Key` serves the algorithms that have keys or indices.
template <class In, class Op, class Key = std::int32_t, class Out = In>
struct algebra_of {
  using in = In;
  using op = Op;
  using key = Key;
  using out = Out;
  using accumulator = accumulator_t<In, Out>;
};

struct i8_sum : algebra_of<std::int8_t, plus, std::int8_t> {
  static constexpr std::string_view name = "i8_sum";
};
struct i8_into_i32 : algebra_of<std::int8_t, plus, std::int8_t, std::int32_t> {
  static constexpr std::string_view name = "i8_into_i32";
};
struct i32_sum : algebra_of<std::int32_t, plus> {
  static constexpr std::string_view name = "i32_sum";
};
struct i64_max : algebra_of<std::int64_t, maximum, std::int64_t> {
  static constexpr std::string_view name = "i64_max";
};
struct f32_sum : algebra_of<float, plus> {
  static constexpr std::string_view name = "f32_sum";
};
struct f32_min : algebra_of<float, minimum> {
  static constexpr std::string_view name = "f32_min";
};
struct f64_sum : algebra_of<double, plus, std::int64_t> {
  static constexpr std::string_view name = "f64_sum";
};
struct f64_into_i32 : algebra_of<double, plus, float, std::int32_t> {
  static constexpr std::string_view name = "f64_into_i32";
};
struct affine_maps : algebra_of<affine, compose> {
  static constexpr std::string_view name = "affine_maps";
};
struct matrices : algebra_of<matrix, matrix_product, std::int64_t> {
  static constexpr std::string_view name = "matrices";
};
struct triples : algebra_of<triple, matrix_product, triple> {
  static constexpr std::string_view name = "triples";
};
struct sealed_maps : algebra_of<sealed, compose_sealed> {
  static constexpr std::string_view name = "sealed_maps";
};
struct kilobytes : algebra_of<kilobyte, compose_each> {
  static constexpr std::string_view name = "kilobytes";
};
struct intervals_4 : algebra_of<interval<std::uint16_t>, join_intervals> {
  static constexpr std::string_view name = "intervals_4";
};
struct intervals_8 : algebra_of<interval<std::uint32_t>, join_intervals> {
  static constexpr std::string_view name = "intervals_8";
};
struct intervals_16 : algebra_of<interval<std::uint64_t>, join_intervals> {
  static constexpr std::string_view name = "intervals_16";
};

template <class... Algebras>
struct algebras {};

using every_algebra = algebras<i8_sum, i8_into_i32, i32_sum, i64_max, f32_sum, f32_min, f64_sum,
                               f64_into_i32, affine_maps, matrices, triples, sealed_maps, kilobytes,
                               intervals_4, intervals_8, intervals_16>;

}  // namespace scanlab::testing
