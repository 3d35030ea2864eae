// references.hpp again, for the algorithms that work along an axis. An axis names the description
// of each algorithm that has it, and the sizes that a user's function gets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <scanlab/algorithms/column_scan.hpp>
#include <scanlab/algorithms/recurrence.hpp>
#include <scanlab/algorithms/segmented_reduce.hpp>
#include <string>

#include <scanlab/reference_cpu/recurrence.hpp>
#include <scanlab/reference_cpu/segmented_reduce.hpp>
#include "references.hpp"

namespace scanlab::detail::kit {

struct along_array {
  using key = std::uint8_t;

  static auto arrays(const auto&... items) { return listed(items...); }
  static auto sizes() { return just_the_length(); }
};

struct along_matrix : along_array {
  static auto sizes() { return testing::arguments(testing::arg::rows, testing::arg::width); }
};

struct along_rows : along_matrix {
  using scan = described::scan_by_rows_call;
  using reduce = described::reduce_by_rows_call;
  using recurrence = described::recurrence_call;

  static size_rule totals() { return testing::arg::rows; }
};

struct along_columns : along_matrix {
  using scan = described::scan_by_columns_call;
  using reduce = described::reduce_by_columns_call;
  using recurrence = described::recurrence_by_columns_call;

  static size_rule totals() { return testing::arg::width; }
};

struct backwards_along_rows : along_matrix {
  using scan = described::reverse_scan_by_rows_call;
  using recurrence = described::reverse_recurrence_call;
};

struct backwards_along_columns : along_matrix {
  using scan = described::reverse_scan_by_columns_call;
  using recurrence = described::reverse_recurrence_by_columns_call;
};

struct backwards_along_all : along_array {
  using scan = described::reverse_scan_call;
};

template <class Offset>
struct along_offsets {
  using key = Offset;
  using scan = described::scan_by_offsets_call;
  using reduce = described::reduce_by_offsets_call;

  static auto arrays(const auto&... items) {
    return listed(testing::arg::offsets<Offset>(), items...);
  }
  static auto sizes() { return testing::arguments(testing::arg::segments, testing::arg::length); }
  static size_rule totals() { return testing::arg::segments; }
};

template <class Axis>
concept scanned_axis = requires { typename Axis::scan; };

template <class Axis>
concept reduced_axis = requires { typename Axis::reduce; };

template <class Axis>
concept recurring_axis = requires { typename Axis::recurrence; };

template <class Axis, class Out, class Function, class Domain>
candidate axis_scan_candidate(bool exclusive, Function& function, const Domain& domain) {
  using types = fold_types<Domain, Out, typename Axis::key>;
  const std::string name =
      (exclusive ? "exclusive_" : "inclusive_") + std::string(Axis::scan::name);
  return fold_candidate<typename Axis::scan, types>(
      name.c_str(), scan_traits(exclusive), function, domain,
      Axis::arrays(types::items("in", domain), types::results("out")), Axis::sizes());
}

template <class Axis, class Total, class Function, class Domain>
candidate axis_reduce_candidate(Function& function, const Domain& domain) {
  using types = fold_types<Domain, Total, typename Axis::key>;
  return fold_candidate<typename Axis::reduce, types>(
      std::string(Axis::reduce::name).c_str(), {.may_start_anywhere = true}, function, domain,
      Axis::arrays(types::items("in", domain), types::results("totals", Axis::totals())),
      Axis::sizes());
}

/// From 0 to 1, so that x stays finite. Their product soon vanishes, and x forgets the early items.
inline float fading_factor(std::uint64_t bits) { return static_cast<float>((1 + bits) % 64) / 63; }

/// Nearly all 1 or -1, so that x still depends on the items of many tiles before.
inline float lasting_factor(std::uint64_t bits) {
  if (bits % 4096 >= 4092) return bits % 4096 == 4095 ? 0.0F : 0.5F;
  return bits % 2 == 0 ? 1.0F : -1.0F;
}

/// It has no operator, so its floats get the tolerance of a user's own reference.
template <class Axis, class T, class Function>
candidate recurrence_candidate(Function& function, bool lasting) {
  namespace arg = testing::arg;
  static const auto replaced_below = [](T*, T*, T*, std::size_t, std::size_t) {};
  const auto a = arg::in<T>("a").made_by([lasting](std::uint64_t bits) {
    if constexpr (float_like<T>) {
      return T(lasting ? lasting_factor(bits) : fading_factor(bits));
    } else {
      return static_cast<T>(lasting ? bits | 1
                                    : bits);  // A product of odd numbers never wraps to 0.
    }
  });
  candidate made = own_candidate(
      function, replaced_below,
      testing::arguments(a, arg::in<T>("b"), arg::out<T>("x"), arg::rows, arg::width));
  made.name = (lasting ? "lasting_" : "") + std::string(Axis::recurrence::name);
  made.reference = reference_by<typename Axis::recurrence, T>(plus{});
  return made;
}

template <class Function, class Key, class Op>
candidate row_sort_keys_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  return sort_candidate<Key>(
      {"sort_keys_by_rows", {.may_be_in_place = true}, keys.describe()}, function, order,
      listed(keys_to_sort("in", keys), testing::arg::out<Key>("out")), along_rows::sizes(),
      reference_by<described::sort_keys_by_rows_call, Key>(order));
}

template <class Value, class Function, class Key, class Op>
candidate row_sort_pairs_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  return sort_candidate<Key>(
      {"sort_pairs_by_rows", {.may_be_in_place = true}, keys.describe()}, function, order,
      listed(keys_to_sort("keys", keys), input_of<Value>("values", parameter::filling::places),
             testing::arg::out<Key>("out_keys"), testing::arg::out<Value>("out_values")),
      along_rows::sizes(), reference_by<described::sort_by_rows_call, Value, Key>(order));
}

template <class Place, class Function, class Key, class Op>
candidate row_top_k_candidate(Function& function, const domain<Key, Op>& keys) {
  namespace arg = testing::arg;
  const auto order = operator_of<descending>(keys);
  return sort_candidate<Key>(
      {"top_k_by_rows", {.is_top_k = true}, keys.describe()}, function, order,
      listed(keys_to_sort("in", keys), arg::out<Key>("best", arg::rows * arg::k),
             arg::out<Place>("places", arg::rows * arg::k)),
      testing::arguments(arg::rows, arg::width, arg::k), top_k_reference<Key, Place>(order));
}

}  // namespace scanlab::detail::kit
