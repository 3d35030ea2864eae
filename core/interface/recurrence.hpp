// Linear recurrence: x[i] = a[i] * x[i - 1] + b[i]. Before the first item of each segment, x is
// `init`, or 0.
//
//   a   2  2  0  3
//   b   1  1  5  1
//   x   1  3  5 16
//
// Where a[i] is 0, x[i] is exactly b[i], even after an infinity or a NaN. `x` may be exactly `a` or
// `b`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "../accumulator.hpp"
#include "../policy.hpp"
#include "segments.hpp"

namespace scanlab {
namespace detail {

/// One turn of the loop. In floats, 0 times an infinity is a NaN, so the zero needs its own test.
template <class T>
SCANLAB_HOST_DEVICE T next_x(T a, T x, T b) {
  return a == 0 ? b : plus{}(multiplies{}(a, x), b);
}

template <class A, class B, class X, class... Init>
using recurrence_t = accumulator_into_t<wider<item_t<A>, item_t<B>>, X, Init...>;

template <class Policy, class Segments, class A, class B, class X, class Acc>
void checked_recurrence(const Policy& policy, Segments cut, A a, B b, X x, Acc init) {
  static_assert(std::is_arithmetic_v<Acc>,
                "a recurrence takes numbers: scan other items as (a, b) pairs, with an operator");
  require_same_length({"a", a}, {"b", b});
  const X results = output_for_each(b, x);
  require_in_place_or_apart(a, results);
  check_segments(cut, {"the input", b}, {"the output", results});
  // Offsets can be wrong even if there are no items.
  if (!b.empty() || of_offsets<Segments>) recurrence(policy, cut, a, b, results, init);
}

}  // namespace detail

/// Each segment starts from `init`.
template <execution_policy Policy, segments_for<Policy> Segments, detail::input<Policy> A,
          detail::input<Policy> B, detail::output<Policy> X, detail::numeric Init>
void linear_recurrence(const Policy& policy, const Segments& cut, const A& a, const B& b, X&& x,
                       Init init) {
  detail::checked_recurrence(policy, cut, detail::const_view(a), detail::const_view(b),
                             detail::view(x),
                             detail::convert<detail::recurrence_t<A, B, X, Init>>(init));
}

/// Each segment starts from 0.
template <execution_policy Policy, segments_for<Policy> Segments, detail::input<Policy> A,
          detail::input<Policy> B, detail::output<Policy> X>
void linear_recurrence(const Policy& policy, const Segments& cut, const A& a, const B& b, X&& x) {
  detail::checked_recurrence(policy, cut, detail::const_view(a), detail::const_view(b),
                             detail::view(x), detail::recurrence_t<A, B, X>{});
}

/// The whole input is one row, which starts from `init` if there is one.
template <execution_policy Policy, detail::input<Policy> A, detail::input<Policy> B,
          detail::output<Policy> X, detail::numeric... Init>
  requires(sizeof...(Init) <= 1)
void linear_recurrence(const Policy& policy, const A& a, const B& b, X&& x, Init... init) {
  const row_segments whole{std::max<std::size_t>(detail::const_view(b).size(), 1)};
  scanlab::linear_recurrence(policy, whole, a, b, x, init...);
}

}  // namespace scanlab
