// Top-k, as its definition: the first k places of a stable sort. The rest need not be sorted.
//
// Work O(n log k), depth the same.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "../core/interface/top_k.hpp"

namespace scanlab::detail {

template <class In, class Best, class Places, class Order>
void select_in_rows(cpu_policy /*policy*/, std::size_t width, In in, std::size_t k, Best best,
                    Places places, Order order) {
  std::vector<std::size_t> sorted(width);
  for (std::size_t row = 0; row < in.size() / width; ++row) {
    const In items = in.subspan(row * width, width);
    std::iota(sorted.begin(), sorted.end(), std::size_t{0});
    std::ranges::partial_sort(sorted, sorted.begin() + static_cast<std::ptrdiff_t>(k), {},
                              [&](std::size_t i) { return std::pair{order(items[i]), i}; });
    for (std::size_t i = 0; i < k; ++i) {
      places[row * k + i] = convert_for<Places>(sorted[i]);
      best[row * k + i] = items[sorted[i]];
    }
  }
}

template <class In, class Best, class Places, class Order>
void select_best(cpu_policy policy, In in, Best best, Places places, Order order) {
  select_in_rows(policy, in.size(), in, best.size(), best, places, order);
}

}  // namespace scanlab::detail
