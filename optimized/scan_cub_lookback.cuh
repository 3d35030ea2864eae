// Scan in one pass, on CUB's own look-back: load a tile, scan it, and let a callback fetch the fold
// of the earlier tiles in the middle of that scan.
//
// Work O(n). CUB's parts leave some of the contract unmet, which is why scan.cuh has its own: items
// need a default constructor and must be small, the operator also runs on padding, floats round
// differently from run to run, and blocks must start in the order of their indices.
#pragma once

#include <algorithm>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_scan.cuh>

#include "../core/interface/scan.hpp"
#include "parts/cub_tile_state.cuh"

namespace scanlab::detail {
namespace optimized {

template <class Acc>
struct cub_scan_tile {
  static constexpr int threads = 128;
  static constexpr int items_per_thread = std::clamp<int>(92 / sizeof(Acc), 1, 23);
  static constexpr int size = threads * items_per_thread;
};

template <class In, class Out, class Op, class Acc>
__global__ void __launch_bounds__(cub_scan_tile<Acc>::threads)
    cub_scan_kernel(device_span<const In> in, device_span<Out> out, Op user_op, scan_mode<Acc> mode,
                    ::cub::ScanTileState<Acc> statuses) {
  using shape = cub_scan_tile<Acc>;
  auto op = [&](const Acc& left, const Acc& right) -> Acc { return user_op(left, right); };
  using exchange = ::cub::BlockExchange<Acc, shape::threads, shape::items_per_thread>;
  using block_scan = ::cub::BlockScan<Acc, shape::threads, ::cub::BLOCK_SCAN_WARP_SCANS>;
  using look_back = ::cub::TilePrefixCallbackOp<Acc, decltype(op), ::cub::ScanTileState<Acc>>;
  __shared__ typename exchange::TempStorage exchange_storage;
  __shared__ typename block_scan::TempStorage scan_storage;
  __shared__ typename look_back::TempStorage look_back_storage;

  // Load, striped for global memory's sake, then exchange so that a thread has consecutive items.
  // The last tile is padded with its last item.
  const int tile = blockIdx.x;
  const std::size_t first = std::size_t{blockIdx.x} * shape::size;
  const int size = cuda::std::min(in.size() - first, std::size_t{shape::size});
  Acc items[shape::items_per_thread];
  for (int k = 0; k < shape::items_per_thread; ++k) {
    const int i = k * shape::threads + threadIdx.x;
    items[k] = convert<Acc>(in[first + min(i, size - 1)]);
  }
  exchange(exchange_storage).StripedToBlocked(items, items);

  // Scan. The first tile has nobody to look back at, and publishes its prefix at once.
  block_scan scan(scan_storage);
  if (tile == 0) {
    Acc aggregate;
    if (mode.exclusive) {
      scan.ExclusiveScan(items, items, *mode.init, op, aggregate);
      aggregate = op(*mode.init, aggregate);
    } else {
      if (threadIdx.x == 0) items[0] = join(op, mode.init, items[0]);
      scan.InclusiveScan(items, items, op, aggregate);
    }
    if (threadIdx.x == 0) statuses.SetInclusive(0, aggregate);
  } else {
    look_back prefix(statuses, look_back_storage, op, tile);
    if (mode.exclusive) {
      scan.ExclusiveScan(items, items, op, prefix);
    } else {
      scan.InclusiveScan(items, items, op, prefix);
    }
  }

  // Store. The scan's own barrier stands between the two uses of the exchange's storage.
  exchange(exchange_storage).BlockedToStriped(items, items);
  for (int k = 0; k < shape::items_per_thread; ++k) {
    const int i = k * shape::threads + threadIdx.x;
    if (i < size) out[first + i] = convert<Out>(items[k]);
  }
}

}  // namespace optimized

template <class In, class Out, class Op, class Acc>
void scan(const cub_lookback_policy& policy, device_span<const In> in, device_span<Out> out, Op op,
          scan_mode<Acc> mode) {
  using namespace optimized;
  const grid grid{ceil_div(in.size(), cub_scan_tile<Acc>::size), cub_scan_tile<Acc>::threads};
  scratch scratch(policy);
  launch(policy.stream(), grid, cub_scan_kernel<In, Out, Op, Acc>, in, out, op, mode,
         cleared_statuses<Acc>(scratch, policy.stream(), grid.blocks));
}

}  // namespace scanlab::detail
