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

template <class T, class Order>
void select_best(cpu_policy /*policy*/, host_span<const T> in, host_span<T> best,
                 host_span<std::size_t> places, Order order) {
  std::vector<std::size_t> sorted(in.size());
  std::iota(sorted.begin(), sorted.end(), std::size_t{0});
  std::ranges::partial_sort(sorted, sorted.begin() + static_cast<std::ptrdiff_t>(best.size()), {},
                            [&](std::size_t i) { return std::pair{order(in[i]), i}; });
  for (std::size_t i = 0; i < best.size(); ++i) {
    places[i] = sorted[i];
    best[i] = in[sorted[i]];
  }
}

}  // namespace scanlab::detail
