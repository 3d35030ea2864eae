// CUB has no top-k, so this is its full sort, of ranks and places, and then the first k.
#pragma once

#include <scanlab/core/interface/top_k.hpp>
#include "sort.cuh"

namespace scanlab::detail {
namespace witness {

template <class Narrow>
__global__ void widen_kernel(const Narrow* in, device_span<std::size_t> out) {
  const std::size_t i = grid_index();
  if (i < out.size()) out[i] = in[i];
}

}  // namespace witness

template <class Count, class T, class Order>
void select_best(const cub_counting<Count>& policy, device_span<const T> in, device_span<T> best,
                 device_span<std::size_t> places, Order order) {
  scratch scratch(policy);
  const std::uint32_t* sorted = witness::sorted_places(policy, scratch, in, order);
  take(policy, in, sorted, best);
  launch(policy.stream(), thread_per_item(places.size()), witness::widen_kernel<std::uint32_t>,
         sorted, places);
}

}  // namespace scanlab::detail
