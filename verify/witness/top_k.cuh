// CUB has no top-k, so this is its full sort, of ranks and places, and then the first k.
#pragma once

#include <scanlab/core/steps/sort_and_take.cuh>
#include "sort.cuh"

namespace scanlab::detail {

template <class Count, class In, class Best, class Places, class Order>
void select_best(const cub_counting<Count>& policy, In in, Best best, Places places, Order order) {
  scratch scratch(policy);
  const std::uint32_t* sorted = witness::sorted_places(policy, scratch, whole_array{}, in, order);
  launch(policy.stream(), thread_per_item(best.size()),
         take_best_kernel<In, std::uint32_t, Best, Places>, in, sorted, in.size(), best.size(),
         best, places);
}

template <class Count, class In, class Best, class Places, class Order>
void select_in_rows(const cub_counting<Count>& policy, std::size_t width, In in, std::size_t k,
                    Best best, Places places, Order order) {
  sort_and_take<std::uint32_t>(policy, width, in, k, best, places, order);
}

}  // namespace scanlab::detail
