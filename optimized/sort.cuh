// Onesweep radix sort (Adinets and Merrill, 2022). One read of the keys counts every digit, which
// says where each digit's keys start in each pass. Then a pass is one kernel: a block sorts its
// tile by the digit, and a look-back for each digit says how many such keys the earlier tiles had.
// Each wide row of a matrix has counts and a look-back of its own, and a flat array is one row.
//
// Work O(n) for each 8 bits: a key is read once and written once in a pass.
#pragma once

#include "../core/steps/sort_passes.cuh"
#include "block_sort.cuh"
#include "enumeration_sort.cuh"
#include "parts/digit_ranks.cuh"
#include "parts/histogram.cuh"
#include "parts/row_lookback.cuh"

namespace scanlab::detail {
namespace optimized {

inline constexpr int lookback_window = 4;

template <class Keys, class Order>
__global__ void __launch_bounds__(histogram_threads)
    count_digits_kernel(Keys keys, std::size_t width, unsigned blocks_per_row, std::size_t* counts,
                        Order order) {
  constexpr int passes = passes_for<Order, item_t<Keys>>;
  const std::size_t row = blockIdx.x / blocks_per_row;
  const auto count = [&](const item_t<Keys>& key, unsigned* bins) {
    const auto rank = order(key);
    for (int pass = 0; pass < passes; ++pass)
      atomicAdd(bins + pass * radix + digit_of(rank, pass), 1);
  };
  histogram<passes * radix>(keys.subspan(row * width, width), blocks_per_row,
                            counts + row * passes * radix, count);
}

/// `starts` is the exclusive scan of all the histograms: one for each pass of each row. Each of
/// them adds up to the width.
template <class In, class Out, class Order, class Key = In::key, class Value = In::value>
__global__ void __launch_bounds__(radix)
    onesweep_kernel(In in, Out out, std::size_t width, int pass, const std::size_t* starts,
                    Order order, row_lookback tiles) {
  __shared__ digit_ranks::counters counters;
  __shared__ std::size_t shifts[radix];  // From a place in the sorted tile to one in the output.

  // Load.
  shared_memory shared;
  std::size_t row = 0;
  const tile tile = tiles.take_tile_of_row(in, row);
  const Key* keys = load<Key>(shared, tile.of(in.keys));
  const Value* values = has_values<Value> ? load<Value>(shared, tile.of(in.values)) : nullptr;
  const digit_ranks ranks(counters, tile.size);
  place* places = shared.take<place>(ranks.padded_size());
  const std::size_t earlier = row * passes_for<Order, Key> + pass;  // Histograms before this one.
  const std::size_t start = starts[earlier * radix + threadIdx.x] - earlier * width + row * width;
  wait_for_loads();

  // Count, and publish before the long work of ranking.
  const auto digit_at = [&](int i) { return digit_of(order(keys[i]), pass); };
  ranks.count(digit_at);
  const digit_run run = ranks.scan();
  tiles.publish_column(tile, run.count, start);
  ranks.rank(digit_at, [&](int k, int i) { places[k] = i; });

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

template <class Tier, class In, class Out, class Order>
void onesweep(const gpu_policy<Tier>& policy, std::size_t width, In in, Out out, Order order) {
  using Key = typename In::key;
  constexpr int passes = passes_for<Order, Key>;
  const std::size_t height = in.size() / width;
  scratch scratch(policy);
  const auto starts = scratch.take_zeroed<std::size_t>(1 + height * passes * radix);
  const grid counting = histogram_grid(width, height);
  launch(policy.stream(), counting, count_digits_kernel<decltype(in.keys), Order>, in.keys, width,
         counting.blocks / height, &starts[1], order);
  scan_bins(policy, starts);

  // A short input gets full tiles too: each tile has 2 KiB of statuses.
  const row_tiles rows(width,
                       largest_tiling(policy, algorithm::sort, pair_bytes<In> + sizeof(place)));
  grid grid = block_per_tile<Key, value_or_void<In>, place>(width, rows.shape);
  grid.blocks *= height;
  grid.threads = radix;
  grid.shared_bytes += radix * sizeof(place);  // For the padding of a ragged tile.
  for_each_pass(policy, passes, in, out, [&]<class From, class To>(int pass, From from, To to) {
    detail::scratch statuses(policy);
    launch(policy.stream(), grid, onesweep_kernel<From, To, Order>, from, to, width, pass,
           starts.data(), order, row_lookback(statuses, grid.blocks, rows, radix));
  });
}

}  // namespace optimized

/// A few keys need only one launch of one block. A chosen tiling is for Onesweep.
template <on_optimized_kernels Tier, class In, class Out, class Order>
void radix_sort(const gpu_policy<Tier>& policy, In in, Out out, Order order) {
  if (!policy.chosen_tiling() && optimized::one_block_sorts<In>(policy, in.size()))
    return optimized::block_sort(policy, in.size(), in, out, order);
  optimized::onesweep(policy, in.size(), in, out, order);
}

template <on_optimized_kernels Tier, class In, class Out, class Order>
void sort_rows(const gpu_policy<Tier>& policy, std::size_t width, In in, Out out, Order order) {
  using namespace optimized;
  if (!one_block_sorts<In>(policy, width)) return onesweep(policy, width, in, out, order);
  if (width > widest_to_enumerate) return block_sort(policy, width, in, out, order);
  enumeration_sort(policy, width, in, out, order);
}

}  // namespace scanlab::detail
