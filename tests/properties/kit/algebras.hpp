// The item types and operators that the suite tries.
// algebras.cpp has the same things at run time.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "core/interface/order.hpp"
#include "core/interface/sort_records.hpp"
#include "core/operators.hpp"
#include "tests/properties/kit/shared_kit.hpp"
#include "verify/testing/detail/hard_items.hpp"

namespace scanlab::testing {

/// Both stock orders in one instance. An item that is no number is ranked by its first two bytes.
struct either_order {
  bool falling = false;

  template <class T>
  SCANLAB_HOST_DEVICE auto operator()(const T& key) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return falling ? descending{}(key) : ascending{}(key);
    } else {
      std::uint16_t start = 0;
      memcpy(&start, &key, sizeof start);
      return falling ? descending{}(start) : ascending{}(start);
    }
  }
};

/// `Key` serves the algorithms that have keys or indices.
template <class In, class Op, class Key = std::int32_t, class Out = In>
struct tested_algebra : algebra_of<In, Op, Key, Out> {
  using flag = std::uint8_t;
  using keep = is_odd;
  using equal = equal_to;
  using order = either_order;
  using less = by_bytes;
};

struct i8_sum : tested_algebra<std::int8_t, plus, std::int8_t> {
  static constexpr std::string_view name = "i8_sum";
};
struct i8_into_i32 : tested_algebra<std::int8_t, plus, std::int8_t, std::int32_t> {
  static constexpr std::string_view name = "i8_into_i32";
};
struct i8_by_i64 : tested_algebra<std::int8_t, plus, std::int64_t> {
  static constexpr std::string_view name = "i8_by_i64";
};
struct i32_sum : tested_algebra<std::int32_t, plus> {
  static constexpr std::string_view name = "i32_sum";
};
struct i64_max : tested_algebra<std::int64_t, maximum, std::int64_t> {
  static constexpr std::string_view name = "i64_max";
};
/// It is added in float, and a tile holds it as it is.
struct f16_sum : tested_algebra<__half, plus> {
  static constexpr std::string_view name = "f16_sum";
};
struct f32_sum : tested_algebra<float, plus> {
  static constexpr std::string_view name = "f32_sum";
};
struct f32_min : tested_algebra<float, minimum> {
  static constexpr std::string_view name = "f32_min";
};
struct f64_sum : tested_algebra<double, plus, std::int64_t> {
  static constexpr std::string_view name = "f64_sum";
};
struct f64_into_i32 : tested_algebra<double, plus, float, std::int32_t> {
  static constexpr std::string_view name = "f64_into_i32";
};
struct affine_maps : tested_algebra<affine, compose> {
  static constexpr std::string_view name = "affine_maps";
};
struct matrices : tested_algebra<matrix, matrix_product, std::int64_t> {
  static constexpr std::string_view name = "matrices";
};
struct triples : tested_algebra<triple, matrix_product, triple> {
  static constexpr std::string_view name = "triples";
};
struct sealed_maps : tested_algebra<sealed, compose_sealed> {
  static constexpr std::string_view name = "sealed_maps";
};
struct kilobytes : tested_algebra<kilobyte, compose_each> {
  static constexpr std::string_view name = "kilobytes";
};
struct intervals_4 : tested_algebra<interval<std::uint16_t>, join_intervals> {
  static constexpr std::string_view name = "intervals_4";
};
struct intervals_8 : tested_algebra<interval<std::uint32_t>, join_intervals> {
  static constexpr std::string_view name = "intervals_8";
};
struct intervals_16 : tested_algebra<interval<std::uint64_t>, join_intervals> {
  static constexpr std::string_view name = "intervals_16";
};

using every_algebra = list_of<i8_sum, i8_into_i32, i8_by_i64, i32_sum, i64_max, f16_sum, f32_sum,
                              f32_min, f64_sum, f64_into_i32, affine_maps, matrices, triples,
                              sealed_maps, kilobytes, intervals_4, intervals_8, intervals_16>;

}  // namespace scanlab::testing
