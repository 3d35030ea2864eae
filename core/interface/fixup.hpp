// Segment fix-up: fold (row, partial) pairs into the rows of an array.
//
//   y before   10 10 10 10
//   rows        2  2  0
//   partials    3  1  4
//   y after    14 10 14 10
#pragma once

#include <concepts>
#include <cstddef>

#include "../accumulator.hpp"
#include "../policy.hpp"
#include "arguments.hpp"
#include "segments.hpp"

namespace scanlab {
namespace detail {

/// A negative index converts to a huge one, so one comparison covers both ends.
template <std::integral Index>
SCANLAB_HOST_DEVICE bool in_range(Index index, std::size_t size) {
  return convert<std::size_t>(index) < size;
}

}  // namespace detail

/// y[row] = y[row] op (the row's partials, folded in order).
///
/// The pairs of a row outside `y` are skipped, and the fault is `row_out_of_range`. Rows may come
/// in any order, but the pairs of each must be adjacent. Otherwise the fault is `row_comes_back`,
/// and what `y` holds for that row is unspecified.
template <execution_policy Policy, detail::input<Policy> Rows, detail::input<Policy> Partials,
          detail::output<Policy> Y, class Op = plus>
  requires detail::array_range<Rows> && detail::array_range<Partials> && detail::array_range<Y> &&
           std::integral<detail::item_t<Rows>>
void segment_fixup(const Policy& policy, const Rows& rows, const Partials& partials, Y&& y,
                   Op op = {}) {
  const detail::argument first{"the rows", detail::view(rows)};
  const detail::argument second{"the partials", detail::view(partials)};
  detail::require_same_length(first, second);
  detail::require_apart({"the output", detail::view(y)}, {first, second});
  if (first.size > 0)
    fixup(policy, by_keys(rows), detail::const_view(partials), detail::view(y), op);
}

}  // namespace scanlab
