// Top-k of each row by a tier's sort: sort each row's ranks and places, then take the first k.
//
// Work and depth are the sort's, however small k is.
#pragma once

#include <cstddef>

#include "../interface/top_k.hpp"
#include "places.cuh"

namespace scanlab::detail {

/// A thread for each result. `sorted` holds places in the whole input.
template <class In, class Place, class Best, class Places>
__global__ void take_best_kernel(In in, const Place* sorted, std::size_t width, std::size_t k,
                                 Best best, Places places) {
  const std::size_t i = grid_index();
  if (i >= best.size()) return;
  const std::size_t row_start = i / k * width;
  const std::size_t source = sorted[row_start + i % k];
  best[i] = in[source];
  places[i] = convert_for<Places>(source - row_start);
}

template <class Place = std::size_t, class Tier, class In, class Best, class Places, class Order>
void sort_and_take(const gpu_policy<Tier>& policy, std::size_t width, In in, std::size_t k,
                   Best best, Places places, Order order) {
  scratch scratch(policy);
  const auto sorted = ranks_and_places<Place>(scratch, in, order);
  sort_rows(policy, width, sorted.as_input(), sorted, ascending{});
  launch(policy.stream(), thread_per_item(best.size()), take_best_kernel<In, Place, Best, Places>,
         in, sorted.values.data(), width, k, best, places);
}

}  // namespace scanlab::detail
