// From the chunks' totals to each column's aggregate: block_scan.cuh, for a tile of a matrix.
#pragma once

#include "../../core/maybe.hpp"
#include "column_tile.cuh"

namespace scanlab::detail::optimized {

template <class T>
struct column_sums {
  maybe<T> before;    ///< The fold of the chunks above this thread's, within the tile.
  slot<T> aggregate;  ///< The fold of the tile's whole column. Only the leader has it.
};

/// Called by the whole block, and has two barriers. `total` is the fold of this thread's chunk.
/// The leader scans its column from top to bottom, as running_sum.cuh needs.
template <class T, class Op>
__device__ column_sums<T> scan_chunks(const column_tile& tile, const slot<T>& total, Op op) {
  __shared__ slot<T> all_totals[max_chunks<T>];
  slot<T>* totals = all_totals + (tile.has_chunk() ? tile.column * tile.groups : 0);
  if (tile.has_chunk()) totals[tile.group] = total;
  __syncthreads();  // Each thread's write of its total, before the leader's reads.

  column_sums<T> sums{{}, total};
  if (tile.leads()) {
    constexpr int unrolled = sizeof(T) <= sizeof(vector) ? 8 : 1;
#pragma unroll unrolled
    for (int group = 1; group < tile.groups; ++group) {
      const T next = totals[group].value;
      totals[group] = sums.aggregate;
      sums.aggregate.value = op(sums.aggregate.value, next);
    }
  }
  __syncthreads();  // The leader's writes, before each thread reads its own.
  if (tile.has_chunk() && tile.group > 0) sums.before = totals[tile.group].value;
  return sums;
}

}  // namespace scanlab::detail::optimized
