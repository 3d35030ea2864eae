// Record sort by key prefixes and merge. What is sorted is a handle for each record: its place, and
// a prefix of its key. Most comparisons end at the prefixes and never follow the index to a pool.
//
// Each block sorts a tile in shared memory. Then each pass merges the runs in pairs, a block for
// each tile of the output. Work O(n log n) comparisons, depth O(log^2 n).
#pragma once

#include <utility>

#include "../core/interface/sort_records.hpp"
#include "../core/steps/places.cuh"
#include "../core/steps/record_steps.cuh"
#include "parts/merge.cuh"
#include "parts/tile.cuh"

namespace scanlab::detail {
namespace optimized {

struct alignas(sizeof(vector)) handle {
  std::uint64_t prefix;
  std::uint64_t place_and_whole;  ///< Twice the place, plus 1 if the prefix is the whole key.

  [[nodiscard]] __device__ bool is_whole() const { return place_and_whole % 2 == 1; }
  [[nodiscard]] __device__ std::size_t place() const { return place_and_whole / 2; }
  __device__ explicit operator std::size_t() const { return place(); }
};

template <class Less>
struct handle_order {
  device_records in;
  Less less;

  [[nodiscard]] __device__ handle handle_of(std::size_t place) const {
    key_prefix prefix{0, false};
    if constexpr (requires { less.prefix(byte_view{}); }) prefix = less.prefix(in.key(place));
    return {prefix.bits, 2 * place + (prefix.is_whole ? 1 : 0)};
  }

  __device__ bool operator()(handle left, handle right) const {
    if (left.prefix != right.prefix || left.is_whole()) return left.prefix < right.prefix;
    return less(in.key(left.place()), in.key(right.place()));
  }
};

template <class Less>
__global__ void __launch_bounds__(tiling::max_threads)
    sort_tiles_kernel(device_span<handle> out, handle_order<Less> order, tiling shape) {
  // Load.
  shared_memory shared;
  const tile tile(blockIdx.x, out.size(), shape);
  handle* items = shared.take<handle>(tile.size);
  handle* merged = shared.take<handle>(tile.size);
  for (int i = threadIdx.x; i < tile.size; i += blockDim.x)
    items[i] = order.handle_of(tile.first + i);

  // Merge. While the runs are short, a thread's chunk holds several pairs of them.
  for (int width = 1; width < tile.size; width *= 2) {
    __syncthreads();  // The last round's writes and reads, before this round's reads and writes.
    for (int first = tile.begin; first < tile.end;) {
      const auto runs = run_pair<int>::around(first, width, tile.size);
      runs.merge(items, merged, first, min(runs.end, tile.end), order);
      first = runs.end;
    }
    handle* const spare = items;
    items = merged;
    merged = spare;
  }

  // Store.
  store(items, tile.of(out));
}

/// splits[t] is how many items of its left run come before tile t of the output.
template <class Less>
__global__ void split_runs_kernel(device_span<const handle> in, std::size_t width,
                                  std::size_t tile_size, device_span<std::size_t> splits,
                                  handle_order<Less> order) {
  const std::size_t t = grid_index();
  if (t >= splits.size()) return;
  const auto runs = run_pair<std::size_t>::around(t * tile_size, width, in.size());
  splits[t] = runs.taken_from_left(in.data(), t * tile_size - runs.begin, order);
}

template <class Less>
__global__ void __launch_bounds__(tiling::max_threads)
    merge_runs_kernel(device_span<const handle> in, device_span<handle> out, std::size_t width,
                      const std::size_t* splits, handle_order<Less> order, tiling shape) {
  // Find this tile's share of each run. The clamp keeps a comparator that is no order in bounds.
  const tile tile(blockIdx.x, in.size(), shape);
  const auto runs = run_pair<std::size_t>::around(tile.first, width, in.size());
  const std::size_t left = runs.begin + splits[tile.index];
  const std::size_t right = runs.middle + (tile.first - left);
  const bool ends_pair = tile.first + tile.size == runs.end;
  const std::size_t left_end = ends_pair ? runs.middle : runs.begin + splits[tile.index + 1];
  const int from_left = min(max(left_end, left), left + tile.size) - left;

  // Load.
  shared_memory shared;
  handle* items = shared.take<handle>(tile.size);
  handle* merged = shared.take<handle>(tile.size);
  for (int i = threadIdx.x; i < tile.size; i += blockDim.x) {
    __pipeline_memcpy_async(items + i, &in[i < from_left ? left + i : right + (i - from_left)],
                            sizeof(handle));
  }
  wait_for_loads();

  // Merge and store.
  run_pair<int>{0, from_left, tile.size}.merge(items, merged, tile.begin, tile.end, order);
  store(merged, tile.of(out));
}

}  // namespace optimized

template <on_optimized_kernels Tier, class Less>
void sort_index(const gpu_policy<Tier>& policy, device_records in, device_span<record> out,
                Less less) {
  using namespace optimized;
  const tiling shape = tiling_for(policy, algorithm::sort_records, in.size(), 2 * sizeof(handle));
  const grid grid = block_per_tile<handle, handle>(in.size(), shape);
  const std::size_t tile_size = std::size_t{1} * shape.threads * shape.items_per_thread;
  const handle_order<Less> order{in, less};
  scratch scratch(policy);
  device_span<handle> runs = scratch.take<handle>(in.size());
  device_span<handle> merged = scratch.take<handle>(in.size());
  const device_span<std::size_t> splits = scratch.take<std::size_t>(grid.blocks);
  launch(policy.stream(), grid, sort_tiles_kernel<Less>, runs, order, shape);
  for (std::size_t width = tile_size; width < in.size(); width *= 2) {
    launch(policy.stream(), thread_per_item(splits.size(), warp_size), split_runs_kernel<Less>,
           runs, width, tile_size, splits, order);
    launch(policy.stream(), grid, merge_runs_kernel<Less>, runs, merged, width, splits.data(),
           order, shape);
    std::swap(runs, merged);
  }
  take(policy, in.index, runs.data(), out);
}

}  // namespace scanlab::detail
