// Holds your own GPU function to scanlab's reference, inside a Catch2 test.
//
//   TEST_CASE("my scan") { verify_inclusive_scan(my_scan, over<int>(), {.tile = 512}); }
//
// The function gets device pointers and a length, as the comments below show. After those it may
// take the operator, and after that the operator's identity. It runs on the GPU if there is one,
// and otherwise on the emulator with its checkers. A failure shrinks, and prints the command that
// replays it. Leave `site` to its default, which is the caller's line.
#pragma once

#include <concepts>
#include <cstdint>

#include <scanlab/core/device_array.hpp>  // For the counts and scratch of a wrapper.
#include "detail/references.hpp"
#include "options.hpp"
#include "over.hpp"

namespace scanlab::testing {

/// function(in, out, n)
template <class Function, class Over>
void verify_inclusive_scan(Function&& function, const Over& items, const options& limits = {},
                           detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::scan_candidate(detail::kit::algorithm::inclusive_scan, function, domain);
  });
}

/// function(in, out, n)
template <class Function, class Over>
void verify_exclusive_scan(Function&& function, const Over& items, const options& limits = {},
                           detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::scan_candidate(detail::kit::algorithm::exclusive_scan, function, domain);
  });
}

/// function(flags, in, out, n). A flag is 1 at the head of each segment, and else 0.
template <std::integral Flag = std::uint8_t, class Function, class Over>
void verify_inclusive_segmented_scan(Function&& function, const Over& items,
                                     const options& limits = {},
                                     detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::segmented_scan_candidate<Flag>(
        detail::kit::algorithm::inclusive_segmented_scan, function, domain);
  });
}

/// function(flags, in, out, n)
template <std::integral Flag = std::uint8_t, class Function, class Over>
void verify_exclusive_segmented_scan(Function&& function, const Over& items,
                                     const options& limits = {},
                                     detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::segmented_scan_candidate<Flag>(
        detail::kit::algorithm::exclusive_segmented_scan, function, domain);
  });
}

/// total = function(in, n)
template <class Function, class Over>
void verify_reduce(Function&& function, const Over& items, const options& limits = {},
                   detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site,
              [&](const auto& domain) { return detail::kit::reduce_candidate(function, domain); });
}

/// count = function(keys, values, out_keys, totals, n)
template <std::integral Key = int, class Function, class Over>
void verify_reduce_by_key(Function&& function, const Over& items, const options& limits = {},
                          detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::reduce_by_key_candidate<Key>(function, domain);
  });
}

/// count = function(in, kept, n)
template <class Function, class Over>
void verify_compact(Function&& function, const Over& items, const options& limits = {},
                    detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site,
              [&](const auto& domain) { return detail::kit::compact_candidate(function, domain); });
}

/// count = function(in, values, lengths, n)
template <std::integral Length = int, class Function, class Over>
void verify_run_length_encode(Function&& function, const Over& items, const options& limits = {},
                              detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::run_length_candidate<Length>(function, domain);
  });
}

/// function(in, out, n)
template <class Function, class Over>
void verify_sort_keys(Function&& function, const Over& items, const options& limits = {},
                      detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::sort_keys_candidate(function, domain);
  });
}

/// function(keys, values, out_keys, out_values, n), which must be stable. Value i is the number i.
template <class Value = int, class Function, class Over>
void verify_sort_pairs(Function&& function, const Over& items, const options& limits = {},
                       detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::sort_pairs_candidate<Value>(function, domain);
  });
}

}  // namespace scanlab::testing
