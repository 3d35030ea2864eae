// Segmented scan in one pass: scan.cuh again, over (has a head, open sum) pairs.
//
// Work O(n). The pairs exist only between threads and between tiles. Within a chunk, the loop just
// drops its carry at each head.
#pragma once

#include "../core/interface/segmented_scan.hpp"
#include "lookback.cuh"
#include "parts/running_sum.cuh"
#include "parts/segments.cuh"

namespace scanlab::detail {
namespace optimized {

/// What this thread's chunk passes on. Only the items from its last head on matter to that.
template <class T, class Op>
__device__ slot<segment_sum<bool, T>> open_sum(const tile& tile, chunk_marks heads, const T* items,
                                               Op op, const maybe<T>& init) {
  if (tile.begin == tile.end) return {};
  const bool has_head = heads.count() > 0;
  const T open = fold(heads.last(), tile.end, op, [&](int i) { return items[i]; }).value;
  return segment_sum<bool, T>{has_head, has_head ? join(op, init, open) : open};
}

template <class Tier, class Mark, class IsHead, class In, class Out, class Op, class Acc>
__global__ void __launch_bounds__(tiling::max_threads)
    segmented_scan_kernel(device_segments<Mark, IsHead> segments, device_span<const In> in,
                          device_span<Out> out, Op op, scan_mode<Acc> mode,
                          protocol<Tier, segment_sum<bool, Acc>> tiles) {
  // Load.
  shared_memory shared;
  const tile tile = tiles.take_tile(segments.marks, in);
  Acc* items = load<Acc>(shared, tile.of(in));
  tile_segments marks(shared, tile, segments);
  wait_for_loads();

  // Reduce.
  const segmented<Op> pair_op{op};
  const chunk_marks heads = marks.heads(tile);
  const auto sums = block_scan<segment_sum<bool, Acc>, adds_floats<Op, Acc>>(
      tile, open_sum(tile, heads, items, op, mode.init), pair_op);
  tiles.publish(tile, sums.aggregate, pair_op);

  // Look back.
  const auto prefix = tiles.look_back(tile, sums.aggregate, pair_op);

  // Scan: the CPU tier's loop, over this thread's chunk.
  if constexpr (adds_floats<Op, Acc>) {
    // A head cuts off all that came before it.
    running_sum<Acc> sum(heads_in(sums.before) ? maybe<Acc>() : carry_of(prefix),
                         heads_in(sums.lanes) ? maybe<Acc>() : carry_of(sums.warps),
                         carry_of(sums.lanes));
    const running_sum<Acc> from_head({}, {}, mode.init);
    heads.walk(tile.begin, [&](int i, bool head) {
      if (head) sum = from_head;
      items[i] = sum.add(items[i], mode.exclusive);
    });
  } else {
    maybe<Acc> carry = carry_of(join(pair_op, prefix, sums.before));
    heads.walk(tile.begin, [&](int i, bool head) {
      if (head) carry = mode.init;
      const Acc inclusive = join(op, carry, items[i]);
      items[i] = mode.exclusive ? *carry : inclusive;
      carry = inclusive;
    });
  }

  // Store.
  store(items, tile.of(out));
}

}  // namespace optimized

template <on_optimized_kernels Tier, class Mark, class IsHead, class In, class Out, class Op,
          class Acc>
void segmented_scan(const gpu_policy<Tier>& policy, device_segments<Mark, IsHead> heads,
                    device_span<const In> in, device_span<Out> out, Op op, scan_mode<Acc> mode) {
  using namespace optimized;
  const tiling shape =
      tiling_for(policy, algorithm::segmented_scan, in.size(), sizeof(Mark) + sizeof(Acc));
  const grid grid = block_per_tile<Mark, Acc>(in.size(), shape);
  scratch scratch(policy);
  launch(policy.stream(), grid, segmented_scan_kernel<Tier, Mark, IsHead, In, Out, Op, Acc>, heads,
         in, out, op, mode, protocol<Tier, segment_sum<bool, Acc>>(scratch, grid.blocks, shape));
}

}  // namespace scanlab::detail
