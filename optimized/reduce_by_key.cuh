// Reduce-by-key in one pass: a segmented scan that also numbers the runs, fused with compaction of
// their heads. The look-back carries (heads so far, open sum).
//
// Work O(n). Each head writes its own key and the total of the run before it.
#pragma once

#include <cuda/std/functional>

#include "../core/interface/reduce_by_key.hpp"
#include "lookback.cuh"
#include "parts/segments.cuh"

namespace scanlab::detail {
namespace optimized {

template <class Acc>
struct tile_runs {
  std::size_t before;                     ///< How many runs start before this tile.
  int count;                              ///< How many start in it.
  segment_sum<std::size_t, Acc> through;  ///< The inclusive prefix.
};

/// Called by the whole block. Lists the tile's heads in `places`, and leaves at each head's place
/// in `items` the total of the run that ends before it. The look-back adds up
/// `as_count(heads)` over the tiles.
template <class Acc, class Op, class Protocol, class AsCount = cuda::std::identity>
__device__ tile_runs<Acc> total_runs(const tile& tile, chunk_marks heads, Acc* items, place* places,
                                     Op op, const Protocol& tiles, AsCount as_count = {}) {
  // Reduce. Within a tile, an int counts the heads.
  segmented<Op> pair_op{op};
  const auto sums = block_scan(tile, close_runs(tile, heads, items, op), pair_op);
  const segment_sum<std::size_t, Acc> aggregate{
      as_count(static_cast<std::size_t>(sums.aggregate.heads)), sums.aggregate.open};
  tiles.publish(tile, aggregate, pair_op);
  heads.list(places + heads_in(sums.before));

  // Look back.
  const auto prefix = tiles.look_back(tile, aggregate, pair_op);
  maybe<Acc> carry = carry_of(sums.before);
  if (heads_in(sums.before) == 0) carry = join(op, carry_of(prefix), carry);
  complete_first_run(tile, heads, items, op, carry);
  __syncthreads();  // Each thread's write of its first total, before another thread reads it.
  return {heads_in(prefix), sums.aggregate.heads, join(pair_op, prefix, aggregate)};
}

template <class Tier, class Segments, class In, class Keys, class Out, class Op, class Acc>
__global__ void __launch_bounds__(tiling::max_threads)
    reduce_runs_kernel(Segments segments, In in, run_output<Keys, Out> out, Op op,
                       protocol<Tier, segment_sum<std::size_t, Acc>> tiles, fault_word faults) {
  // Load.
  shared_memory shared;
  const tile tile = tiles.take_tile(segments.marks, in);
  Acc* items = load<Acc>(shared, tile.of(in));
  tile_segments keys(shared, tile, segments);
  place* places = shared.take<place>(tile.size);
  wait_for_loads();

  // Reduce and look back.
  const tile_runs<Acc> runs = total_runs(tile, keys.heads(tile), items, places, op, tiles);

  // Scatter.
  for_each_result(runs.before, runs.count, out.room + 1, [&](int k) {
    const std::size_t run = runs.before + k;
    if (run < out.room) out.keys[run] = keys[places[k]];
    if (run > 0) out.totals[run - 1] = convert_for<Out>(items[places[k]]);
  });
  if (tile.is_last && threadIdx.x == 0) finish_runs(out, runs.through, faults);
}

}  // namespace optimized

template <on_optimized_kernels Tier, class Segments, class In, class Keys, class Out, class Op>
void reduce_runs(const gpu_policy<Tier>& policy, Segments heads, In in, run_output<Keys, Out> out,
                 Op op) {
  using namespace optimized;
  using Key = item_t<decltype(heads.marks)>;
  using Acc = accumulator_of<In, Out>;
  if (in.empty()) return write_zero(policy.stream(), out.count);
  const tiling shape = tiling_for(policy, algorithm::reduce_by_key, in.size(),
                                  sizeof(Key) + sizeof(Acc) + sizeof(place));
  const grid grid = block_per_tile<Key, Acc, place>(in.size(), shape);
  scratch scratch(policy);
  launch(policy.stream(), grid, reduce_runs_kernel<Tier, Segments, In, Keys, Out, Op, Acc>, heads,
         in, out, op, protocol<Tier, segment_sum<std::size_t, Acc>>(scratch, grid.blocks, shape),
         scratch.faults());
}

}  // namespace scanlab::detail
