// Sets up CUB's own tile statuses, for the two kernels that are built on CUB's look-back.
#pragma once

#include <cstddef>
#include <cub/agent/single_pass_scan_operators.cuh>

#include "../../core/gpu_policy.hpp"
#include "../../core/launch.cuh"

namespace scanlab::detail::optimized {

template <class T>
__global__ void clear_statuses_kernel(::cub::ScanTileState<T> statuses, int tiles) {
  statuses.InitializeStatus(tiles);
}

/// A status for each tile, all "not ready". CUB counts tiles in an int.
template <class T>
::cub::ScanTileState<T> cleared_statuses(scratch& scratch, cudaStream_t stream, std::size_t tiles) {
  static_assert(sizeof(T) <= 80, "CUB's block scan keeps items in registers: use `optimized`");
  constexpr const char* action = "setting up CUB's tile state";
  constexpr std::size_t max_tiles = std::size_t{1} << 26;
  if (tiles > max_tiles) throw argument_error("the input is too long for CUB's tile state");
  ::cub::ScanTileState<T> statuses;
  std::size_t bytes = 0;
  check_cuda(statuses.AllocationSize(tiles, bytes), action);
  check_cuda(statuses.Init(tiles, scratch.take<std::byte>(bytes).data(), bytes), action);
  launch(stream, thread_per_item(tiles), clear_statuses_kernel<T>, statuses, tiles);
  return statuses;
}

}  // namespace scanlab::detail::optimized
