// CUB's block scan, for the two kernels that are built on it.
#pragma once

#include <cub/block/block_scan.cuh>

#include "../cub_protocol.cuh"

namespace scanlab::detail::optimized {

/// CUB must know the size of a block as it compiles. In a smaller tiling, some threads are idle.
inline constexpr int cub_block_threads = tiling::max_threads;

/// Called by the whole block, and has barriers. Returns what `callback` makes of the block's
/// aggregate, folded with the totals of the earlier threads. CUB has no count of valid items, so it
/// scans `maybe`s, and the operator never sees padding.
template <class T, class Op, class Callback>
__device__ maybe<T> cub_block_scan(const tile& tile, const maybe<T>& total, Op op,
                                   Callback callback) {
  using stock_scan = ::cub::BlockScan<maybe<T>, cub_block_threads, ::cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename stock_scan::TempStorage scan_storage;
  const auto joined = [&](const maybe<T>& left, const maybe<T>& right) {
    // CUB also joins lane 0's total to itself, and drops the result. A scan of one item must not.
    return tile.threads == 1 && left ? left : join(op, left, right);
  };
  maybe<T> before;
  stock_scan(scan_storage).ExclusiveScan(total, before, joined, callback);
  return before;
}

}  // namespace scanlab::detail::optimized
