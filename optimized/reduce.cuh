// Reduce in one pass, keeping operand order: each block folds a few consecutive tiles, and the
// block that finishes last folds the blocks' totals, with the same code.
//
// Work O(n). No block needs another's result to do its own work, so there is no look-back.
#pragma once

#include <algorithm>
#include <cmath>
#include <cuda/atomic>

#include "../core/interface/reduce.hpp"
#include "parts/block_scan.cuh"

namespace scanlab::detail {
namespace optimized {

template <class Acc, class Op, class Transform, class... In>
__device__ Acc reduce_tile(const tile& tile, Op op, Transform transform, const In*... items) {
  wait_for_loads();
  const auto item = [&](int i) { return convert<Acc>(transform(items[i]...)); };
  return block_scan(tile, fold(tile.begin, tile.end, op, item), op).aggregate;
}

/// Called by the whole block: the fold of the `count` items, one tile after another.
template <class Acc, class Op, class Transform, class... In>
__device__ maybe<Acc> reduce_tiles(std::size_t count, tiling shape, Op op, Transform transform,
                                   const In&... in) {
  maybe<Acc> total;
  for (std::size_t index = 0; index * shape.threads * shape.items_per_thread < count; ++index) {
    // The barrier in block_scan stands between the reads of one tile and the loads of the next.
    shared_memory shared;
    const tile tile(index, count, shape);
    total = join(op, total,
                 reduce_tile<Acc>(tile, op, transform, load<item_t<In>>(shared, tile.of(in))...));
  }
  return total;
}

template <class Acc>
struct reduce_plan {
  std::size_t count;
  std::size_t items_per_block;
  tiling shape;
  Acc* totals;         ///< One for each block, if there are several.
  unsigned* finished;  ///< How many blocks have written theirs.
};

template <class Out, class Op, class Acc, class Transform, class... In>
__global__ void __launch_bounds__(tiling::max_threads)
    reduce_kernel(reduce_plan<Acc> plan, Out out, Op op, maybe<Acc> init, Transform transform,
                  In... in) {
  // Reduce this block's items.
  const std::size_t first = blockIdx.x * plan.items_per_block;
  const std::size_t count = min(plan.items_per_block, plan.count - first);
  maybe<Acc> total =
      reduce_tiles<Acc>(count, plan.shape, op, transform, in.subspan(first, count)...);

  // Publish the total, and leave unless this block is the last to do so.
  if (gridDim.x > 1) {
    bool is_last = false;
    if (threadIdx.x == 0) {
      plan.totals[blockIdx.x] = *total;
      // Release our total to the last block, and as the last block, acquire all the others.
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> finished(*plan.finished);
      is_last = finished.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
    }
    if (!__syncthreads_or(is_last)) return;  // Thread 0's acquire, before the block's reads.
    const device_span<const Acc> totals(plan.totals, gridDim.x);
    total = reduce_tiles<Acc>(totals.size(), plan.shape, op, unchanged{}, totals);
  }

  if (threadIdx.x == 0) out[0] = convert_for<Out>(*join(op, init, total));
}

}  // namespace optimized

template <on_optimized_kernels Tier, class Out, class Op, class Acc, class Transform, class In,
          class... More>
void reduce(const gpu_policy<Tier>& policy, Out out, Op op, maybe<Acc> init, Transform transform,
            In in, More... more) {
  using namespace optimized;
  // The same shared memory holds a tile of the input and, in the last block, a tile of totals.
  constexpr std::size_t item_bytes =
      std::max((sizeof(item_t<In>) + ... + sizeof(item_t<More>)), sizeof(Acc));
  const std::size_t count = std::max<std::size_t>(in.size(), 1);  // One block writes `init`.
  const tiling shape = tiling_for(policy, algorithm::reduce, count, item_bytes);
  const std::size_t tile_size = shape.threads * shape.items_per_thread;
  grid grid = block_per_tile<item_t<In>, item_t<More>...>(count, shape);
  grid.shared_bytes = std::max(grid.shared_bytes, block_per_tile<Acc>(count, shape).shared_bytes);

  // The last block folds its own tiles and then the totals' tiles. Equal numbers make that
  // shortest.
  const auto tiles_per_block =
      static_cast<std::size_t>(std::ceil(std::sqrt(1.0 * grid.blocks / tile_size)));
  grid.blocks = ceil_div(grid.blocks, tiles_per_block);

  scratch scratch(policy);
  reduce_plan<Acc> plan{in.size(), tiles_per_block * tile_size, shape, nullptr, nullptr};
  if (grid.blocks > 1) {
    plan.totals = scratch.take<Acc>(grid.blocks).data();
    plan.finished = scratch.take_zeroed<unsigned>(1).data();
  }
  launch(policy.stream(), grid, reduce_kernel<Out, Op, Acc, Transform, In, More...>, plan, out, op,
         init, transform, in, more...);
}

}  // namespace scanlab::detail
