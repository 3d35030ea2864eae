// Radix sort of rows that fit in a tile. All the passes run in shared memory, so each key crosses
// global memory twice, as in a copy. They sort the keys' places, and the keys move once, at the
// end.
//
// Several rows may share a tile. They are sorted together, and a last pass, whose digit is the row,
// puts each key back in its own. So a warp is full whatever the width.
//
// Work O(n) for each 8 bits.
#pragma once

#include <algorithm>
#include <cstdint>

#include "../core/interface/sort.hpp"
#include "parts/digit_ranks.cuh"
#include "parts/row_tiles.cuh"

namespace scanlab::detail::optimized {

template <class In, class Out, class Order, class Key = In::key, class Value = In::value>
__global__ void __launch_bounds__(radix)
    block_sort_kernel(In in, Out out, int width, Order order, tiling shape) {
  __shared__ digit_ranks::counters counters;

  // Load. After each pass, places[k] is the key that stands at k so far.
  shared_memory shared;
  const tile tile(blockIdx.x, in.size(), shape);
  const Key* keys = load<Key>(shared, tile.of(in.keys));
  const Value* values = has_values<Value> ? load<Value>(shared, tile.of(in.values)) : nullptr;
  place* places = shared.take<place>(round_up(tile.size, radix));
  place* moved = shared.take<place>(round_up(tile.size, radix));
  std::uint8_t* digits = shared.take<std::uint8_t>(tile.size);
  for (int k = threadIdx.x; k < round_up(tile.size, radix); k += radix) places[k] = k;
  wait_for_loads();

  // Sort.
  constexpr int row_pass = passes_for<Order, Key>;
  const int passes = tile.size > width ? row_pass + 1 : row_pass;
#pragma unroll 1
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll 4
    for (int k = threadIdx.x; k < tile.size; k += radix) {
      digits[k] = pass == row_pass ? places[k] / width : digit_of(order(keys[places[k]]), pass);
    }
    const digit_ranks ranks(counters, tile.size);
    __syncthreads();  // The digits and the cleared counters, before the counting.
    const auto digit_at = [&](int k) -> unsigned { return digits[k]; };
    ranks.count(digit_at);
    ranks.scan();
    ranks.rank(digit_at, [&](int to, int from) { moved[to] = places[from]; });
    __syncthreads();  // This pass's reads and writes, before those of the next, or the stores.
    place* const spare = places;
    places = moved;
    moved = spare;
  }

  // Store.
#pragma unroll 4
  for (int k = threadIdx.x; k < tile.size; k += radix) {
    out.keys[tile.first + k] = keys[places[k]];
    if constexpr (has_values<Value>) out.values[tile.first + k] = values[places[k]];
  }
}

template <class In>
constexpr std::size_t block_sort_bytes = pair_bytes<In> + 2 * sizeof(place) + sizeof(std::uint8_t);

template <class In, class Tier>
bool one_block_sorts(const gpu_policy<Tier>& policy, std::size_t width) {
  return width <= items_in(largest_tiling(policy, algorithm::sort, block_sort_bytes<In>));
}

template <class Tier, class In, class Out, class Order>
void block_sort(const gpu_policy<Tier>& policy, std::size_t width, In in, Out out, Order order) {
  tiling shape =
      whole_rows(tiling_for(policy, algorithm::sort_rows, in.size(), block_sort_bytes<In>), width);
  shape.threads = std::min(shape.threads, radix);  // The number of a row must be a digit.
  grid grid = block_per_tile<typename In::key, value_or_void<In>, place, place, std::uint8_t>(
      in.size(), shape);
  grid.threads = radix;
  grid.shared_bytes += 2 * radix * sizeof(place);  // For the padding of a ragged tile.
  launch(policy.stream(), grid, block_sort_kernel<In, Out, Order>, in, out, width, order, shape);
}

}  // namespace scanlab::detail::optimized
