// Sort by stock cub::DeviceRadixSort. Integers go to it as they are. It orders NaNs by their bits
// and knows no order of ours, so other keys go as ranks, with their places as the values.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <scanlab/core/interface/sort.hpp>
#include <scanlab/core/steps/places.cuh>
#include "stock.cuh"

namespace scanlab::detail {
namespace witness {

/// CUB does not sort in place, so such an input is copied first.
template <class T>
const T* apart_from(device_span<T> out, device_span<const T> in, cudaStream_t stream,
                    scratch& scratch) {
  if (!in_place(in, out)) return in.data();
  const device_span<T> copy = scratch.take<T>(in.size());
  copy_on(stream, in, copy);
  return copy.data();
}

template <class Count, class Key, class Value>
void sort_integers(const cub_counting<Count>& policy, device_pairs<const Key, const Value> in,
                   device_pairs<Key, Value> out) {
  constexpr int bits = 8 * sizeof(Key);
  const auto count = count_as<Count>(in.size());
  scratch copies(policy);
  const Key* keys = apart_from(out.keys, in.keys, policy.stream(), copies);
  const Value* values = apart_from(out.values, in.values, policy.stream(), copies);
  run(policy, [&, values](void* scratch, std::size_t& bytes) {
    if constexpr (has_values<Value>) {
      return ::cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, out.keys.data(), values,
                                               out.values.data(), count, 0, bits, policy.stream());
    } else {
      return ::cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, out.keys.data(), count, 0, bits,
                                              policy.stream());
    }
  });
}

template <class Key, class Order>
__global__ void rank_kernel(device_span<const Key> keys, rank_t<Order, Key>* ranks, Order order) {
  const std::size_t i = grid_index();
  if (i < keys.size()) ranks[i] = order(keys[i]);
}

/// The places of the keys, in sorted order, in scratch.
template <class Count, class Key, class Order>
const std::uint32_t* sorted_places(const cub_counting<Count>& policy, scratch& scratch,
                                   device_span<const Key> keys, Order order) {
  using Rank = rank_t<Order, Key>;
  count_as<int>(keys.size());  // A place has 32 bits.
  const device_pairs<Rank, std::uint32_t> ranked{
      scratch.take<Rank>(keys.size()),
      all_places<std::uint32_t>(policy.stream(), scratch, keys.size())};
  launch(policy.stream(), thread_per_item(keys.size()), rank_kernel<Key, Order>, keys,
         ranked.keys.data(), order);
  sort_integers(policy, ranked.as_input(), ranked);
  return ranked.values.data();
}

}  // namespace witness

template <class Count, class Key, class Value, class Order>
void radix_sort(const cub_counting<Count>& policy, device_pairs<const Key, const Value> in,
                device_pairs<Key, Value> out, Order order) {
  if constexpr (std::integral<Key> && std::same_as<Order, ascending> &&
                (std::is_arithmetic_v<Value> || !has_values<Value>)) {
    witness::sort_integers(policy, in, out);
  } else {
    scratch scratch(policy);
    const std::uint32_t* places = witness::sorted_places(policy, scratch, in.keys, order);
    take(policy, in.keys, places, out.keys);
    take(policy, in.values, places, out.values);
  }
}

}  // namespace scanlab::detail
