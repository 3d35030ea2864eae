// Holds your own GPU function to scanlab's reference, inside a Catch2 test.
//
//   TEST_CASE("my scan") { verify_inclusive_scan(my_scan, over<int>(), {.tile = 512}); }
//
// The function gets device pointers and a length, as the comments below show. After those it may
// take the operator, and after that the operator's identity. Before them it may take
// `void* scratch, std::size_t& bytes`, as CUB's functions do. It runs on the GPU if there is one,
// and otherwise on the emulator with its checkers. A failure shrinks, and prints the command that
// replays it.
//
// `Out` and `Total` name the type of the results, if that is not the items'. A count or a total may
// also be written through a device pointer that comes before the length. Leave `site` to its
// default, which is the caller's line.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <scanlab/core/device_array.hpp>  // For the counts and scratch of a wrapper.
#include "arguments.hpp"
#include "axes.hpp"
#include "detail/assertion.hpp"
#include "detail/references.hpp"
#include "options.hpp"
#include "over.hpp"

namespace scanlab::testing {

/// function(in, out, n)
template <class Out = void, class Function, class Over>
void verify_inclusive_scan(Function&& function, const Over& items, const options& limits = {},
                           detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::scan_candidate<Out>(/*exclusive=*/false, function, domain);
  });
}

/// function(in, out, n)
template <class Out = void, class Function, class Over>
void verify_exclusive_scan(Function&& function, const Over& items, const options& limits = {},
                           detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::scan_candidate<Out>(/*exclusive=*/true, function, domain);
  });
}

/// function(flags, in, out, n). A flag is 1 at the head of each segment, and else 0.
template <std::integral Flag = std::uint8_t, class Out = void, class Function, class Over>
void verify_inclusive_segmented_scan(Function&& function, const Over& items,
                                     const options& limits = {},
                                     detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::segmented_scan_candidate<Flag, Out>(/*exclusive=*/false, function, domain);
  });
}

/// function(flags, in, out, n)
template <std::integral Flag = std::uint8_t, class Out = void, class Function, class Over>
void verify_exclusive_segmented_scan(Function&& function, const Over& items,
                                     const options& limits = {},
                                     detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::segmented_scan_candidate<Flag, Out>(/*exclusive=*/true, function, domain);
  });
}

/// total = function(in, n)
template <class Total = void, class Function, class Over>
void verify_reduce(Function&& function, const Over& items, const options& limits = {},
                   detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::reduce_candidate<Total>(function, domain);
  });
}

/// count = function(keys, values, out_keys, totals, n)
template <std::integral Key = int, class Total = void, class Function, class Over>
void verify_reduce_by_key(Function&& function, const Over& items, const options& limits = {},
                          detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::reduce_by_key_candidate<Key, Total>(function, domain);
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

/// function(keys, values, out_keys, out_values, n). Value i is the number i.
template <class Value = int, class Function, class Over>
void verify_sort_pairs(Function&& function, const Over& items, const options& limits = {},
                       detail::kit::call_site site = detail::kit::call_site::here()) {
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::sort_pairs_candidate<Value>(function, domain);
  });
}

/// function(in, best, places, n, k), or function(in, best, n, k) if `Place` is void.
template <class Place = int, class Function, class Over>
void verify_top_k(Function&& function, const Over& items, const options& limits = {},
                  detail::kit::call_site site = detail::kit::call_site::here()) {
  static_assert(std::integral<Place> || std::is_void_v<Place>, "a place is an integer");
  verify_each(items, limits, site, [&](const auto& domain) {
    return detail::kit::top_k_candidate<Place>(function, domain);
  });
}

/// Any function, and your own reference for it. Both take what `arguments(...)` lists: the function
/// with its arrays on the device, and the reference with them on the host.
template <class Function, class Reference, class... Passed>
void verify_function(Function&& function, Reference&& reference,
                     const detail::kit::parameter_list<Passed...>& parameters,
                     const options& limits = {},
                     detail::kit::call_site site = detail::kit::call_site::here()) {
  assert_holds(detail::kit::own_candidate(function, reference, parameters), limits, site);
}

}  // namespace scanlab::testing
