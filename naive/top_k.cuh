// Top-k in two steps: sort all the items with their places, then take the first k.
//
// Work and depth are the sort's, however small k is.
#pragma once

#include "../core/interface/top_k.hpp"
#include "../core/steps/places.cuh"
#include "sort.cuh"

namespace scanlab::detail {

template <class T, class Order>
void select_best(const naive_policy& policy, device_span<const T> in, device_span<T> best,
                 device_span<std::size_t> places, Order order) {
  // Sort.
  scratch scratch(policy);
  const device_span<T> items = scratch.take<T>(in.size());
  const device_span<std::size_t> sources = all_places(policy.stream(), scratch, in.size());
  scanlab::sort_pairs(policy, in, sources, items, sources, order);

  // Take.
  copy_on(policy.stream(), items, best);
  copy_on(policy.stream(), sources, places);
}

}  // namespace scanlab::detail
