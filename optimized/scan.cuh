// Scan in one pass: each item is read once and written once, which is all that a copy does.
//
// Work O(n). A block reduces its tile, learns what came before it by look-back, and only then
// scans, so its aggregate goes out as early as it can. scan_cub_lookback.cuh is the same idea on
// CUB's ready-made parts, and the easier one to read first.
#pragma once

#include "../core/interface/scan.hpp"
#include "lookback.cuh"
#include "parts/block_scan.cuh"
#include "parts/running_sum.cuh"

namespace scanlab::detail {
namespace optimized {

template <class In, class Out, class Op, class Acc, class Item>
__global__ void __launch_bounds__(tiling::max_threads)
    scan_kernel(In in, Out out, Op op, scan_mode<Acc> mode, lookback<Acc> tiles) {
  // Load.
  shared_memory shared;
  const tile tile = tiles.take_tile(in);
  Item* items = load<Item>(shared, tile.of(in));
  const auto item = [&](int i) { return convert<Acc>(items[i]); };
  wait_for_loads();

  // Reduce.
  const slot<Acc> total = fold(tile.begin, tile.end, op, item);
  const block_sums<Acc> sums = block_scan<Acc, adds_floats<Op, Acc>>(tile, total, op);
  tiles.publish(tile, sums.aggregate, op, mode.init);

  // Look back.
  const maybe<Acc> prefix = tiles.look_back(tile, sums.aggregate, op, mode.init);

  // Scan: the CPU tier's loop, over this thread's chunk.
  if constexpr (adds_floats<Op, Acc>) {
    running_sum<Acc> sum(prefix, sums.warps, sums.lanes);
    for (int i = tile.begin; i < tile.end; ++i)
      items[i] = convert<Item>(sum.add(item(i), mode.exclusive));
  } else {
    maybe<Acc> carry = join(op, prefix, sums.before);
    for (int i = tile.begin; i < tile.end; ++i) {
      const Acc inclusive = join(op, carry, item(i));
      items[i] = convert<Item>(mode.exclusive ? *carry : inclusive);
      carry = inclusive;
    }
  }

  // Store.
  store(items, tile.of(out));
}

}  // namespace optimized

template <class In, class Out, class Op, class Acc>
void scan(const optimized_policy& policy, In in, Out out, Op op, scan_mode<Acc> mode) {
  using namespace optimized;
  using Item = tile_item_t<In, Out, Acc>;
  const tiling shape = tiling_for(policy, algorithm::scan, in.size(), sizeof(Item));
  const grid grid = block_per_tile<Item>(in.size(), shape);
  scratch scratch(policy);
  launch(policy.stream(), grid, scan_kernel<In, Out, Op, Acc, Item>, in, out, op, mode,
         lookback<Acc>(scratch, grid.blocks, shape));
}

}  // namespace scanlab::detail
