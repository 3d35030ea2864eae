// Segmented reduce in one pass over the items, in tiles of equal work: see segment_path.cuh.
//
// Work O(items + segments). A tile writes the totals of the segments that lie wholly within it, and
// leaves its two open ends in scratch. A second, small kernel joins those by look-back. So no block
// waits for another while it holds a tile, and memory stays as busy as in a plain reduce.
#pragma once

#include "../core/interface/segmented_reduce.hpp"
#include "column_reduce.cuh"
#include "lookback.cuh"
#include "parts/segment_path.cuh"
#include "parts/segments.cuh"

namespace scanlab::detail {
namespace optimized {

template <class Acc>
struct open_ends {
  maybe<Acc> first;             ///< The tile's part of a segment that began earlier and ends in it.
  std::size_t segment;          ///< Which segment that is.
  segment_sum<bool, Acc> last;  ///< What the tile passes on.
};

template <class Segments, class In, class Out, class Op, class Acc, class Item>
__global__ void __launch_bounds__(tiling::max_threads)
    reduce_segments_kernel(segment_path<Segments> path, In in, Out totals, Op op, maybe<Acc> init,
                           maybe<Acc> if_empty, open_ends<Acc>* all_ends) {
  // Load.
  shared_memory shared;
  const path_point from = path.start_of_tile(blockIdx.x);
  const path_point to = path.start_of_tile(blockIdx.x + 1);
  const tile tile = path.tile_between(from, to);
  Item* items = load<Item>(shared, tile.of(in));
  const auto item = [&](int i) { return convert<Acc>(items[i]); };
  const auto marks = path.mark_heads(shared, tile, from, to);
  const bool closes_earlier = from.segment < to.segment && path.start_of(from.segment) < tile.first;
  const int first_end = closes_earlier ? path.start_of(from.segment + 1) - tile.first : 0;
  wait_for_loads();

  // Scan. Afterwards, the last item of each segment in the tile holds its total.
  open_ends<Acc>& ends = all_ends[blockIdx.x];
  if (tile.size > 0) {
    const chunk_marks heads = tile_segments(shared, tile, marks).heads(tile);
    const auto open = open_sum(tile, heads, item, op, init);
    const auto sums = block_scan(tile, open, segmented<Op>{op});
    maybe<Acc> carry = carry_of(sums.before);
    if (threadIdx.x == 0) ends.last = sums.aggregate;
    if (tile.begin < first_end && first_end <= tile.end) {
      ends.first = join(op, carry, fold(tile.begin, first_end, op, item).value);
      ends.segment = from.segment;
    }
    if (heads.count() > 0) {
      heads.walk(tile.begin, [&](int i, bool head) {
        carry = join(op, head ? init : carry, item(i));
        items[i] = convert<Item>(*carry);
      });
    } else if (tile.begin < tile.end) {
      items[tile.end - 1] = convert<Item>(join(op, carry, open.value.open));
    }
  } else if (threadIdx.x == 0 && !in.empty()) {
    ends.last = {true, convert<Acc>(in[0])};  // A head follows, so any real item will do.
  }

  // Store.
  __syncthreads();  // Each thread's writes to its chunk, before other threads copy the totals out.
  for (std::size_t s = from.segment + threadIdx.x; s < to.segment; s += blockDim.x) {
    const std::size_t begin = path.start_of(s);
    const std::size_t end = path.start_of(s + 1);
    if (begin == end) {
      totals[s] = convert_for<Out>(*if_empty);
    } else if (tile.first <= begin && begin < end && end <= tile.first + tile.size) {
      totals[s] = convert_for<Out>(items[end - 1 - tile.first]);
    }
  }
}

/// A segmented scan, in which each thread's one item is what a tile of the first kernel passed on.
template <class Tier, class Out, class Op, class Acc>
__global__ void __launch_bounds__(tiling::max_threads)
    join_ends_kernel(device_span<const open_ends<Acc>> ends, Out totals, Op op,
                     protocol<Tier, segment_sum<bool, Acc>> tiles) {
  // Fix up.
  const tile tile = tiles.take_tile(ends.size());
  const segmented<Op> pair_op{op};
  slot<segment_sum<bool, Acc>> last;
  if (tile.begin < tile.end) last = ends[tile.first + tile.begin].last;
  const auto sums = block_scan(tile, last, pair_op);
  tiles.publish(tile, sums.aggregate, pair_op);
  const auto before = join(pair_op, tiles.look_back(tile, sums.aggregate, pair_op), sums.before);
  if (tile.begin == tile.end) return;
  const open_ends<Acc>& own = ends[tile.first + tile.begin];
  if (own.first) totals[own.segment] = convert_for<Out>(join(op, carry_of(before), *own.first));
}

}  // namespace optimized

template <on_optimized_kernels Tier, class Segments, class In, class Out, class Op, class Acc>
void reduce_segments(const gpu_policy<Tier>& policy, Segments segments, In in, Out totals, Op op,
                     maybe<Acc> init) {
  using namespace optimized;
  using Item = tile_item_t<In, Out, Acc>;
  const std::size_t steps = segment_path<Segments>::steps(segments, in.size());
  const tiling shape = tiling_for(policy, algorithm::segmented_reduce, steps, sizeof(Item));
  grid tiles = block_per_tile<Item>(steps, shape);
  scratch scratch(policy);
  const auto ends = scratch.take_zeroed<open_ends<Acc>>(tiles.blocks);
  const segment_path path(scratch, segments, in.size(), shape, tiles);
  launch(policy.stream(), tiles, reduce_segments_kernel<Segments, In, Out, Op, Acc, Item>, path, in,
         totals, op, init, total_of_nothing(op, init), ends.data());
  if (ends.size() <= 1 || in.empty()) return;

  const tiling one_each{shape.threads, 1, shape.window};
  const grid joins = block_per_tile<void>(ends.size(), one_each);
  launch(policy.stream(), joins, join_ends_kernel<Tier, Out, Op, Acc>, ends, totals, op,
         protocol<Tier, segment_sum<bool, Acc>>(scratch, joins.blocks, one_each));
}

}  // namespace scanlab::detail
