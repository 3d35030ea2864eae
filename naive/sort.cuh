// Radix sort, one bit at a time from the lowest. Each pass is a split (Blelloch, "Prefix Sums and
// Their Applications", 1990): flag the keys whose bit is 0, scan the flags, and scatter those keys
// to the front. A split is stable, so it keeps the order that the lower bits gave.
//
// Work O(bits * n log tile), depth O(bits * log n).
#pragma once

#include "../core/steps/sort_passes.cuh"
#include "scan.cuh"

namespace scanlab::detail {
namespace naive {

template <class Key, class Order>
__global__ void flag_zeros_kernel(device_span<const Key> keys, int bit, std::size_t* flags,
                                  Order order) {
  const std::size_t i = grid_index();
  if (i < keys.size()) flags[i] = (order(keys[i]) >> bit) % 2 == 0 ? 1 : 0;
}

/// zeros[i] is the number of flagged keys up to and including key i.
template <class Key, class Value>
__global__ void scatter_split_kernel(device_pairs<const Key, const Value> in,
                                     const std::size_t* zeros, device_pairs<Key, Value> out) {
  const std::size_t i = grid_index();
  if (i >= in.size()) return;
  const std::size_t before = i == 0 ? 0 : zeros[i - 1];
  const std::size_t place = zeros[i] > before ? before : zeros[in.size() - 1] + (i - before);
  out.keys[place] = in.keys[i];
  if constexpr (has_values<Value>) out.values[place] = in.values[i];
}

}  // namespace naive

template <class Key, class Value, class Order>
void radix_sort(const naive_policy& policy, device_pairs<const Key, const Value> in,
                device_pairs<Key, Value> out, Order order) {
  using namespace naive;
  const grid grid = thread_per_item(in.size());
  scratch scratch(policy);
  const device_span<std::size_t> zeros = scratch.take<std::size_t>(in.size());
  for_each_pass(policy, rank_bits<Order, Key>, in, out, [&](int bit, auto from, auto to) {
    launch(policy.stream(), grid, flag_zeros_kernel<Key, Order>, from.keys, bit, zeros.data(),
           order);
    scanlab::inclusive_scan(policy, zeros, zeros);
    launch(policy.stream(), grid, scatter_split_kernel<Key, Value>, from, zeros.data(), to);
  });
}

}  // namespace scanlab::detail
