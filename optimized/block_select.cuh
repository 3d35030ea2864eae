// Top-k of wide rows. A block finds the best k of its tile, by radix select in shared memory. The
// best k of a row are among those of its tiles, so these candidates make a narrower row, and the
// same kernel selects from that, until a row is one tile:
//
//   131,072 items  ->  15 tiles x 50 = 750 candidates  ->  the best 50
//
// Work O(n) for each 8 bits that are needed, and O(k^2) for each row. The input is read once.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../core/interface/top_k.hpp"
#include "enumeration_sort.cuh"
#include "parts/block_scan.cuh"
#include "parts/bracket.cuh"
#include "parts/digit_ranks.cuh"
#include "parts/row_tiles.cuh"

namespace scanlab::detail::optimized {

/// Called by the whole block, a thread for each digit, and begins with a barrier. It narrows the
/// bracket until that ends with the k-th item, or is a single rank.
template <class Rank>
__device__ bracket<Rank> bracket_in_tile(const Rank* ranks, int size, int k) {
  using scan_of_bins = ::cub::BlockScan<int, radix, ::cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ scan_of_bins::TempStorage storage;
  __shared__ int bins[radix];
  __shared__ bracket<Rank> next;
  bracket<Rank> now{0, highest<Rank>, 0, size == k};
  bins[threadIdx.x] = 0;
  __syncthreads();  // The ranks and the cleared bins, before the counting.
#pragma unroll 1
  for (int digit = sizeof(Rank) - 1; digit >= 0 && !now.is_narrow; --digit) {
#pragma unroll 4
    for (int i = threadIdx.x; i < size; i += radix) {
      if (now.holds(ranks[i])) atomicAdd(bins + digit_of(ranks[i], digit), 1);
    }
    __syncthreads();  // The counting, before the bins are read.
    const int count = bins[threadIdx.x];
    bins[threadIdx.x] = 0;
    int before = 0;
    scan_of_bins(storage).ExclusiveSum(count, before);
    before += now.better;
    if (before < k && k <= before + count)
      next = now.narrowed(threadIdx.x, digit * digit_bits, before, before + count == k);
    __syncthreads();  // The new bracket and the cleared bins, before the next round uses them.
    now = next;
  }
  return now;
}

/// `sources` says where in its row each candidate came from. It is null if `in` is the input.
template <class In, class Best, class Places, class Order, class Place = place_for<Places>,
          class Rank = rank_t<Order, item_t<In>>>
__global__ void __launch_bounds__(radix)
    block_select_kernel(In in, const Place* sources, row_tiles rows, int k, std::size_t out_width,
                        Best best, Places places, Order order) {
  // Load the ranks alone, so that a tile holds many items of any size.
  shared_memory shared;
  const tile tile = rows.tile_at(blockIdx.x);
  const In items = tile.of(in);
  const int wanted = min(k, tile.size);
  Rank* ranks = shared.take<Rank>(tile.size);
  Rank* chosen_ranks = shared.take<Rank>(wanted);
  place* chosen = shared.take<place>(wanted);
  if (threadIdx.x == 0) prefetch(items);
#pragma unroll 8
  for (int i = threadIdx.x; i < tile.size; i += radix) ranks[i] = order(items[i]);

  // Select the items below the bracket, and the earliest within it.
  const bracket<Rank> bounds = bracket_in_tile(ranks, tile.size, wanted);
  const chunk_marks better(tile, [&](int i) { return ranks[i] < bounds.low; });
  const chunk_marks within(tile, [&](int i) { return bounds.holds(ranks[i]); });
  const standings<int> mine{better.count(), within.count()};
  const auto sums = block_scan<standings<int>>(tile, mine, plus{});
  const standings<int> before = sums.before ? *sums.before : standings<int>{};
  better.list(chosen + before.better);
  int next = bounds.better + before.within;
  for (int i = tile.begin; mine.within > 0 && i < tile.end && next < wanted; ++i) {
    if (within.at(i)) chosen[next++] = i;
  }
  __syncthreads();  // Each thread's part of the list, before other threads read it.
  for (int i = threadIdx.x; i < wanted; i += radix) chosen_ranks[i] = ranks[chosen[i]];
  __syncthreads();  // The chosen ranks, before every thread counts them.

  // Take. Ties are listed in their order, which is all that candidates need. Results are sorted.
  const std::size_t row = rows.row_of(blockIdx.x);
  const std::size_t first = row * out_width + tile.index * k;
  for (int i = threadIdx.x; i < wanted; i += radix) {
    const std::size_t from = tile.first + chosen[i];
    const std::size_t to = first + (rows.per_row == 1 ? count_before(chosen_ranks, wanted, i) : i);
    best[to] = in[from];
    places[to] = sources ? sources[from] : convert_for<Places>(from - row * rows.width);
  }
}

template <class Rank, class Tier>
std::size_t selection_tile(const gpu_policy<Tier>& policy) {
  return items_in(largest_tiling(policy, algorithm::top_k_rows, sizeof(Rank)));
}

/// Each level must drop most of its items, and ordering the k must cost less than sorting the row.
template <class Rank, class Tier>
bool blocks_can_select(const gpu_policy<Tier>& policy, std::size_t width, std::size_t k) {
  return 4 * k <= selection_tile<Rank>(policy) && k * k <= 128 * width;
}

/// A short input gets smaller tiles, to spread over the GPU, as long as they leave few candidates.
template <class Rank, class Tier>
tiling selection_tiling(const gpu_policy<Tier>& policy, std::size_t count, std::size_t width,
                        std::size_t k) {
  tiling shape = largest_tiling(policy, algorithm::top_k_rows, sizeof(Rank));
  const std::size_t wanted =
      width <= items_in(shape) ? width : std::max(count / wanted_tiles, 64 * k);
  shape.items_per_thread =
      std::min<std::size_t>(shape.items_per_thread, ceil_div(wanted, shape.threads) | 1);
  return shape;
}

template <class Tier, class In, class Best, class Places, class Order>
void block_select(const gpu_policy<Tier>& policy, std::size_t width, In in, std::size_t k,
                  Best best, Places places, Order order,
                  const place_for<Places>* sources = nullptr) {
  using Rank = rank_t<Order, item_t<In>>;
  const row_tiles rows(width, selection_tiling<Rank>(policy, in.size(), width, k));
  const std::size_t full = std::min(width, items_in(rows.shape));
  const std::size_t out_width = width / full * k + std::min(width % full, k);
  const std::size_t height = in.size() / width;
  const auto select_into = [&]<class ToBest, class ToPlaces>(ToBest to_best, ToPlaces to_places) {
    const std::size_t bytes =
        array_bytes<Rank>(full) + array_bytes<Rank>(k) + array_bytes<place>(k);
    launch(policy.stream(), {height * rows.per_row, radix, bytes},
           block_select_kernel<In, ToBest, ToPlaces, Order>, in, sources, rows, k, out_width,
           to_best, to_places, order);
  };
  if (rows.per_row == 1) return select_into(best, places);
  scratch scratch(policy);
  const auto candidates = scratch.take<item_t<In>>(height * out_width);
  const auto their_places = scratch.take<place_for<Places>>(height * out_width);
  select_into(candidates, their_places);
  block_select(policy, out_width, candidates.read_only(), k, best, places, order,
               their_places.data());
}

}  // namespace scanlab::detail::optimized
