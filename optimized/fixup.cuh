// Segment fix-up by look-back: reduce-by-key, with each total folded into y[row] instead of being
// packed into a list.
//
// Work O(n). A row that crosses tiles is totalled by the look-back, so exactly one thread touches
// each y[row]. Any operator works, and floats have the same bits on every run.
#pragma once

#include "../core/interface/fixup.hpp"
#include "../core/row_claims.cuh"
#include "reduce_by_key.cuh"

namespace scanlab::detail {
namespace optimized {

/// The heads in this thread's chunk. Sets `falls` if a row there is lower than the one before.
template <class Rows>
__device__ chunk_marks heads_of_rows(const tile& tile, Rows& rows, bool& falls) {
  return rows.heads(tile, [&](auto before, auto row) { falls |= row < before; });
}

/// Fix-up does not number its runs, so the look-back's count of heads has room to count the tiles
/// in which a row falls: in its upper half, since there are fewer than 2^31 tiles.
inline constexpr std::size_t fallen_tile = std::size_t{1} << 32;

/// How many pairs are known to be sorted: all, or those before the first head of the first tile in
/// which a row falls. That tile tells the later ones.
template <class Row>
__device__ std::size_t sorted_pairs(const tile& tile, const place* places, bool fell_before,
                                    bool falls, const row_claims<Row>& claims) {
  if (!claims.is_needed() || (!fell_before && !falls)) return highest<std::size_t>;
  if (!fell_before) {
    if (threadIdx.x == 0) claims.announce_fall(tile.first + places[0]);
    return tile.first + places[0];
  }
  for (;;) {
    if (const maybe<std::size_t> sorted = claims.announced()) return *sorted;
  }
}

/// Each of the tile's `count` heads checks its own row, and hands the total of the row before it to
/// `fold_into`, with the place where that row ends. A head at place 0 has such a total only if the
/// tile was `carried` into.
template <class Rows, class T, class FoldInto>
__device__ void scatter_rows(const tile& tile, const place* places, int count, const Rows& rows,
                             const T* totals, bool carried, std::size_t y_size, fault_word faults,
                             FoldInto fold_into) {
  for (int k = threadIdx.x; k < count; k += blockDim.x) {
    const int i = places[k];
    if (!in_range(rows[i], y_size)) faults.report(data_fault::row_out_of_range, tile.first + i);
    if (i > 0 || carried) fold_into(rows.before(i), totals[i], tile.first + i);
  }
}

template <class Row, class IsHead, class In, class Out, class Op, class Acc>
__global__ void __launch_bounds__(tiling::max_threads)
    fixup_kernel(device_segments<Row, IsHead> segments, device_span<const In> in,
                 device_span<Out> y, Op op, lookback<segment_sum<std::size_t, Acc>> tiles,
                 row_claims<Row> claims, fault_word faults) {
  // Load.
  shared_memory shared;
  const tile tile = tiles.take_tile(segments.marks, in);
  Acc* items = load<Acc>(shared, tile.of(in));
  tile_segments rows(shared, tile, segments);
  place* places = shared.take<place>(tile.size);
  wait_for_loads();

  // Reduce and look back.
  bool falls = false;
  const chunk_marks heads = heads_of_rows(tile, rows, falls);
  falls = __syncthreads_or(falls);
  const auto as_count = [&](std::size_t count) { return (count > 0) + falls * fallen_tile; };
  const tile_runs<Acc> runs = total_runs(tile, heads, items, places, op, tiles, as_count);
  const std::size_t sorted = sorted_pairs(tile, places, runs.before >= fallen_tile, falls, claims);

  // Scatter. Each head closes the row before it, and the end of the input closes the last.
  const auto fold_into = [&](Row row, const Acc& total, std::size_t end) {
    if (!in_range(row, y.size()) || (end > sorted && !claims.claim(row, sorted))) return;
    y[row] = convert<Out, Acc>(op(convert<Acc>(y[row]), total));
  };
  scatter_rows(tile, places, runs.count, rows, items, tile.index > 0, y.size(), faults, fold_into);
  if (tile.is_last && threadIdx.x == 0)
    fold_into(rows[tile.size - 1], runs.through.open, in.size());
}

}  // namespace optimized

/// Rows that are sorted by construction, as SpMV's carries are, need no room for claims.
template <class Row, class IsHead, class In, class Out, class Op>
void fixup(const optimized_policy& policy, device_segments<Row, IsHead> heads,
           device_span<const In> in, device_span<Out> y, Op op, bool may_fall = true) {
  using namespace optimized;
  using Acc = accumulator_t<In, Out>;
  const tiling shape = tiling_for(policy, algorithm::reduce_by_key, in.size(),
                                  sizeof(Row) + sizeof(Acc) + sizeof(place));
  const grid grid = block_per_tile<Row, Acc, place>(in.size(), shape);
  scratch scratch(policy);
  launch(policy.stream(), grid, fixup_kernel<Row, IsHead, In, Out, Op, Acc>, heads, in, y, op,
         lookback<segment_sum<std::size_t, Acc>>(scratch, grid.blocks, shape),
         may_fall ? row_claims(scratch, heads.marks, y.size()) : row_claims<Row>(scratch),
         scratch.faults());
}

}  // namespace scanlab::detail
