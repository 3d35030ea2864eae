// Sort, as its definition: the standard library's stable sort of the places, by their keys' ranks.
//
// Work O(n log n), depth the same.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "../core/interface/sort.hpp"

namespace scanlab::detail {

template <class View>
std::vector<item_t<View>> copy_of(View items) {
  std::vector<item_t<View>> copy;
  copy.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) copy.push_back(items[i]);
  return copy;
}

template <class In, class Out, class Order>
void sort_rows(cpu_policy /*policy*/, std::size_t width, In in, Out out, Order order) {
  const auto keys = copy_of(in.keys);  // The output may be the input.
  const auto values = copy_of(in.values);
  std::vector<std::size_t> places(width);
  for (std::size_t first = 0; first < in.size(); first += width) {
    std::iota(places.begin(), places.end(), first);
    std::ranges::stable_sort(places, {}, [&](std::size_t i) { return order(keys[i]); });
    for (std::size_t i = 0; i < width; ++i) {
      out.keys[first + i] = keys[places[i]];
      if constexpr (has_values<typename In::value>) out.values[first + i] = values[places[i]];
    }
  }
}

template <class In, class Out, class Order>
void radix_sort(cpu_policy policy, In in, Out out, Order order) {
  sort_rows(policy, in.size(), in, out, order);
}

}  // namespace scanlab::detail
