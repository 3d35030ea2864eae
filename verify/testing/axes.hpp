// The `verify_*` calls for a function that works on each row, column or segment, or backwards.
// Their first argument says which:
//
//   verify_inclusive_scan(each_row, my_row_scan, over<float>());
//
// The function gets its arrays, and then the sizes that the first argument's comment names.
#pragma once

#include <concepts>
#include <cstdint>

#include "detail/assertion.hpp"
#include "detail/axis_references.hpp"
#include "options.hpp"
#include "over.hpp"

namespace scanlab::testing {

/// function(arrays..., rows, width), on a matrix that is stored one row after another.
inline constexpr detail::kit::along_rows each_row;
inline constexpr detail::kit::along_columns each_column;

/// The same, from the end of each row or column to its start.
inline constexpr detail::kit::backwards_along_rows each_row_backwards;
inline constexpr detail::kit::backwards_along_columns each_column_backwards;

/// function(in, out, n), from the last item to the first.
inline constexpr detail::kit::backwards_along_all backwards;

/// function(offsets, in, out, segments, n). There is one more offset than there are segments.
template <std::integral Offset = int>
inline constexpr detail::kit::along_offsets<Offset> each_segment;

/// function(in, out, sizes...)
template <class Out = void, detail::kit::scanned_axis Axis, class Function, class Over>
void verify_inclusive_scan(Axis /*axis*/, Function&& function, const Over& items,
                           const options& limits = {},
                           detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::axis_scan_candidate<Axis, Out>(/*exclusive=*/false, function, domain);
  });
}

/// function(in, out, sizes...)
template <class Out = void, detail::kit::scanned_axis Axis, class Function, class Over>
void verify_exclusive_scan(Axis /*axis*/, Function&& function, const Over& items,
                           const options& limits = {},
                           detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::axis_scan_candidate<Axis, Out>(/*exclusive=*/true, function, domain);
  });
}

/// function(in, totals, sizes...)
template <class Total = void, detail::kit::reduced_axis Axis, class Function, class Over>
void verify_reduce(Axis /*axis*/, Function&& function, const Over& items,
                   const options& limits = {},
                   detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::axis_reduce_candidate<Axis, Total>(function, domain);
  });
}

/// function(a, b, x, rows, width), with items of type T. Each row or column starts from 0.
template <class T, detail::kit::recurring_axis Axis, class Function>
void verify_linear_recurrence(Axis /*axis*/, Function&& function, const options& limits = {},
                              detail::kit::call_site site = detail::kit::call_site::here()) {
  for (const bool lasting : {false, true}) {
    assert_holds(detail::kit::recurrence_candidate<Axis, T>(function, lasting), limits, site);
  }
}

/// function(in, out, rows, width)
template <class Function, class Over>
void verify_sort_keys(detail::kit::along_rows /*axis*/, Function&& function, const Over& items,
                      const options& limits = {},
                      detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::row_sort_keys_candidate(function, domain);
  });
}

/// function(keys, values, out_keys, out_values, rows, width). Value i is the number i.
template <class Value = int, class Function, class Over>
void verify_sort_pairs(detail::kit::along_rows /*axis*/, Function&& function, const Over& items,
                       const options& limits = {},
                       detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::row_sort_pairs_candidate<Value>(function, domain);
  });
}

/// function(in, best, places, rows, width, k). A place is counted within its row.
template <std::integral Place = int, class Function, class Over>
void verify_top_k(detail::kit::along_rows /*axis*/, Function&& function, const Over& items,
                  const options& limits = {},
                  detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::row_top_k_candidate<Place>(function, domain);
  });
}

}  // namespace scanlab::testing
