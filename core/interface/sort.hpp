// Stable sort of keys, or of (key, value) pairs: keys that tie keep their order.
//
//   keys         3  1  3  1        values         a  b  c  d
//   out_keys     1  1  3  3        out_values     b  d  a  c
//   by_rows(2)   1  3  1  3                       b  a  d  c
//
// Each output may be exactly its input. Keys keep their bits: an order only ranks them.
#pragma once

#include <concepts>

#include "../policy.hpp"
#include "arguments.hpp"
#include "order.hpp"
#include "segments.hpp"

namespace scanlab {
namespace detail {

/// A sort of keys alone is a sort of pairs whose values are an empty array of these.
struct no_value {};

template <class Value>
constexpr bool has_values = !std::same_as<const Value, const no_value>;

/// Two views, side by side.
template <class Keys, class Values>
struct pairs {
  using key = typename Keys::value_type;
  using value = typename Values::value_type;

  Keys keys;
  Values values;

  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size() const { return keys.size(); }
  [[nodiscard]] pairs<const_view_t<Keys>, const_view_t<Values>> as_input() const {
    return {keys.read_only(), values.read_only()};
  }
};

template <class Key, class Value>
using device_pairs = pairs<device_span<Key>, device_span<Value>>;

template <class In>
using value_or_void = std::conditional_t<has_values<typename In::value>, typename In::value, void>;

template <class In>
constexpr std::size_t pair_bytes =
    sizeof(typename In::key) + (has_values<typename In::value> ? sizeof(typename In::value) : 0);

/// May a write to `out` change what `in` gives?
template <class In, class Out>
bool may_overwrite(const In& in, const Out& out) {
  return may_be_in_place(in.keys, out.keys) ||
         (has_values<typename In::value> && may_be_in_place(in.values, out.values));
}

/// In place of `by_rows`: all the keys are sorted together.
struct whole_array {};

template <class Policy, class Rows, class Keys, class Values, class OutKeys, class OutValues,
          class Order>
void checked_sort(const Policy& policy, Rows rows, Keys keys, Values values, OutKeys out_keys,
                  OutValues out_values, Order order) {
  if (has_values<item_t<Values>>) require_same_length({"the keys", keys}, {"the values", values});
  const pairs<Keys, Values> in{keys, values};
  const pairs<OutKeys, OutValues> out{output_for_each(keys, out_keys),
                                      output_for_each(values, out_values)};
  const argument first{"the output of keys", out.keys};
  const argument second{"the output of values", out.values};
  require_apart(first, {{"the values", values}, second});
  require_apart(second, {{"the keys", keys}});
  if constexpr (std::same_as<Rows, whole_array>) {
    if (!keys.empty()) radix_sort(policy, in, out, order);
  } else {
    check_segments(rows, {"the input", keys}, first);
    if (!keys.empty()) sort_rows(policy, rows.width, in, out, order);
  }
}

}  // namespace detail

template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out,
          order_of<detail::item_t<In>> Order = ascending>
  requires detail::takes<Out, detail::item_t<In>>
void sort_keys(const Policy& policy, const In& in, Out&& out, Order order = {}) {
  const span<detail::no_value, Policy::where> none;
  detail::checked_sort(policy, detail::whole_array{}, detail::const_view(in), none.read_only(),
                       detail::view(out), none, order);
}

/// Sorts each row by itself.
template <execution_policy Policy, std::same_as<row_segments> Rows, detail::input<Policy> In,
          detail::output<Policy> Out, order_of<detail::item_t<In>> Order = ascending>
  requires detail::takes<Out, detail::item_t<In>>
void sort_keys(const Policy& policy, Rows rows, const In& in, Out&& out, Order order = {}) {
  const span<detail::no_value, Policy::where> none;
  detail::checked_sort(policy, rows, detail::const_view(in), none.read_only(), detail::view(out),
                       none, order);
}

template <execution_policy Policy, detail::input<Policy> Keys, detail::input<Policy> Values,
          detail::output<Policy> OutKeys, detail::output<Policy> OutValues,
          order_of<detail::item_t<Keys>> Order = ascending>
  requires detail::takes<OutKeys, detail::item_t<Keys>> &&
           detail::takes<OutValues, detail::item_t<Values>>
void sort_pairs(const Policy& policy, const Keys& keys, const Values& values, OutKeys&& out_keys,
                OutValues&& out_values, Order order = {}) {
  detail::checked_sort(policy, detail::whole_array{}, detail::const_view(keys),
                       detail::const_view(values), detail::view(out_keys), detail::view(out_values),
                       order);
}

/// Sorts each row by itself.
template <execution_policy Policy, std::same_as<row_segments> Rows, detail::input<Policy> Keys,
          detail::input<Policy> Values, detail::output<Policy> OutKeys,
          detail::output<Policy> OutValues, order_of<detail::item_t<Keys>> Order = ascending>
  requires detail::takes<OutKeys, detail::item_t<Keys>> &&
           detail::takes<OutValues, detail::item_t<Values>>
void sort_pairs(const Policy& policy, Rows rows, const Keys& keys, const Values& values,
                OutKeys&& out_keys, OutValues&& out_values, Order order = {}) {
  detail::checked_sort(policy, rows, detail::const_view(keys), detail::const_view(values),
                       detail::view(out_keys), detail::view(out_values), order);
}

}  // namespace scanlab
