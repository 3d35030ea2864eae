// Onesweep radix sort (Adinets and Merrill, 2022). One read of the keys counts every digit, which
// says where each digit's keys start in each pass. Then a pass is one kernel: a block sorts its
// tile by the digit, and a look-back for each digit says how many such keys the earlier tiles had.
//
// Work O(n) for each 8 bits: a key is read once and written once in a pass.
#pragma once

#include <limits>

#include "../core/steps/sort_passes.cuh"
#include "parts/column_lookback.cuh"
#include "parts/digit_ranks.cuh"
#include "parts/histogram.cuh"

namespace scanlab::detail {
namespace optimized {

inline constexpr int lookback_window = 4;

template <class Order, class Key>
constexpr int passes_for = rank_bits<Order, Key> / digit_bits;

template <class Rank>
__device__ unsigned digit_of(Rank rank, int pass) {
  const std::uint64_t bits = rank;
  return __byte_perm(bits, bits >> 32, pass) % radix;
}

template <class Key, class Order>
__global__ void __launch_bounds__(histogram_threads)
    count_digits_kernel(device_span<const Key> keys, std::size_t* counts, Order order) {
  constexpr int passes = passes_for<Order, Key>;
  histogram<passes * radix>(keys, counts, [&](const Key& key, unsigned* bins) {
    const auto rank = order(key);
    for (int pass = 0; pass < passes; ++pass)
      atomicAdd(bins + pass * radix + digit_of(rank, pass), 1);
  });
}

/// `starts` is the exclusive scan of the counts of all the passes, so each earlier pass adds n.
template <class Key, class Value, class Order>
__global__ void __launch_bounds__(radix)
    onesweep_kernel(device_pairs<const Key, const Value> in, device_pairs<Key, Value> out, int pass,
                    const std::size_t* starts, Order order, column_lookback tiles) {
  __shared__ digit_ranks::counters counters;
  __shared__ std::size_t shifts[radix];  // From a place in the sorted tile to one in the output.

  // Load.
  shared_memory shared;
  const tile tile =
      has_values<Value> ? tiles.take_tile(in.keys, in.values) : tiles.take_tile(in.keys);
  const Key* keys = load<Key>(shared, tile.of(in.keys));
  const Value* values = has_values<Value> ? load<Value>(shared, tile.of(in.values)) : nullptr;
  const digit_ranks ranks(counters, tile.size);
  place* places = shared.take<place>(ranks.padded_size());
  const std::size_t start = starts[pass * radix + threadIdx.x] - pass * in.size();
  wait_for_loads();

  // Count, and publish before the long work of ranking.
  const auto digit_at = [&](int i) { return digit_of(order(keys[i]), pass); };
  ranks.count(digit_at);
  const digit_run run = ranks.scan();
  tiles.publish_column(tile, run.count, start);
  ranks.rank(digit_at, places);

  // Look back, a thread for each digit.
  shifts[threadIdx.x] = tiles.look_back_column<lookback_window>(tile, run.count, start) - run.first;
  __syncthreads();  // The places and the shifts, before everyone's reads.

  // Scatter, in sorted order, so that neighbouring threads mostly write neighbouring keys.
#pragma unroll 4
  for (int k = threadIdx.x; k < tile.size; k += radix) {
    const int i = places[k];
    const Key key = keys[i];
    const std::size_t to = shifts[digit_of(order(key), pass)] + k;
    out.keys[to] = key;
    if constexpr (has_values<Value>) out.values[to] = values[i];
  }
}

}  // namespace optimized

template <on_optimized_kernels Tier, class Key, class Value, class Order>
void radix_sort(const gpu_policy<Tier>& policy, device_pairs<const Key, const Value> in,
                device_pairs<Key, Value> out, Order order) {
  using namespace optimized;
  constexpr int passes = passes_for<Order, Key>;
  scratch scratch(policy);
  const device_span<std::size_t> starts =
      scratch.take_zeroed<std::size_t>(1 + std::size_t{passes} * radix);
  launch(policy.stream(), histogram_grid(in.size()), count_digits_kernel<Key, Order>, in.keys,
         &starts[1], order);
  scan_bins(policy, starts);

  // A short input gets full tiles too: each tile has 2 KiB of statuses.
  constexpr std::size_t item_bytes =
      sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0) + sizeof(place);
  const tiling shape =
      tiling_for(policy, algorithm::sort, std::numeric_limits<std::size_t>::max(), item_bytes);
  grid grid = has_values<Value> ? block_per_tile<Key, Value, place>(in.size(), shape)
                                : block_per_tile<Key, place>(in.size(), shape);
  grid.threads = radix;
  grid.shared_bytes += radix * sizeof(place);  // For the padding of a ragged tile.
  for_each_pass(policy, passes, in, out, [&](int pass, auto from, auto to) {
    detail::scratch statuses(policy);
    launch(policy.stream(), grid, onesweep_kernel<Key, Value, Order>, from, to, pass, starts.data(),
           order, column_lookback(statuses, grid.blocks, shape, radix));
  });
}

}  // namespace scanlab::detail
