// Segment fix-up on CUB's own look-back: an inclusive scan of (has a head, open sum) pairs, after
// which the last pair of each row holds that row's total.
//
// Work O(n). It has the limits that scan_cub_lookback.cuh lists; fixup.cuh has none of them.
#pragma once

#include <cub/block/block_scan.cuh>

#include "../core/interface/fixup.hpp"
#include "../core/row_claims.cuh"
#include "../core/segment_sum.cuh"
#include "parts/cub_tile_state.cuh"

namespace scanlab::detail {
namespace optimized {

inline constexpr int cub_fixup_threads = 128;
inline constexpr int cub_fixup_items = 4;
inline constexpr int cub_fixup_tile = cub_fixup_threads * cub_fixup_items;

template <class Row, class In, class Out, class Op, class Acc>
__global__ void __launch_bounds__(cub_fixup_threads)
    cub_fixup_kernel(device_span<const Row> rows, device_span<const In> in, device_span<Out> y,
                     Op op, ::cub::ScanTileState<segment_sum<bool, Acc>> statuses,
                     row_claims<Row> claims, fault_word faults) {
  using pair = segment_sum<bool, Acc>;
  using block_scan = ::cub::BlockScan<pair, cub_fixup_threads, ::cub::BLOCK_SCAN_WARP_SCANS>;
  using look_back = ::cub::TilePrefixCallbackOp<pair, segmented<Op>, ::cub::ScanTileState<pair>>;
  __shared__ typename block_scan::TempStorage scan_storage;
  __shared__ typename look_back::TempStorage look_back_storage;

  // Load. The last tile is padded with its last pair.
  const int tile = blockIdx.x;
  const std::size_t first = grid_index() * cub_fixup_items;
  pair pairs[cub_fixup_items];
  for (int k = 0; k < cub_fixup_items; ++k) {
    const std::size_t i = min(first + k, in.size() - 1);
    pairs[k] = {i == 0 || rows[i - 1] != rows[i], convert<Acc>(in[i])};
    if (pairs[k].heads && !in_range(rows[i], y.size()))
      faults.report(data_fault::row_out_of_range, i);
  }

  // Scan. The first tile has nobody to look back at, and publishes its prefix at once.
  const segmented<Op> pair_op{op};
  if (tile == 0) {
    pair aggregate;
    block_scan(scan_storage).InclusiveScan(pairs, pairs, pair_op, aggregate);
    if (threadIdx.x == 0) statuses.SetInclusive(0, aggregate);
  } else {
    look_back prefix(statuses, look_back_storage, pair_op, tile);
    block_scan(scan_storage).InclusiveScan(pairs, pairs, pair_op, prefix);
  }

  // Scatter.
  for (int k = 0; k < cub_fixup_items && first + k < in.size(); ++k) {
    const Row row = rows[first + k];
    const bool ends_row = first + k + 1 == in.size() || rows[first + k + 1] != row;
    if (ends_row && in_range(row, y.size()) && claims.claim(row))
      y[row] = convert<Out, Acc>(op(convert<Acc>(y[row]), pairs[k].open));
  }
}

}  // namespace optimized

template <class Row, class IsHead, class In, class Out, class Op>
void fixup(const cub_lookback_policy& policy, device_segments<Row, IsHead> heads,
           device_span<const In> in, device_span<Out> y, Op op) {
  using namespace optimized;
  using Acc = accumulator_t<In, Out>;
  const grid grid{ceil_div(in.size(), cub_fixup_tile), cub_fixup_threads};
  scratch scratch(policy);
  launch(policy.stream(), grid, cub_fixup_kernel<Row, In, Out, Op, Acc>, heads.marks, in, y, op,
         cleared_statuses<segment_sum<bool, Acc>>(scratch, policy.stream(), grid.blocks),
         row_claims(scratch, heads.marks, y.size()), scratch.faults());
}

}  // namespace scanlab::detail
