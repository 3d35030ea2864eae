// How the optimized kernels cut their input into tiles: one table, by architecture.
//
// A block spends much of its life waiting, for its loads and then in the look-back. Memory stays
// busy only if the tiles of the resident blocks add up to most of the shared memory there is.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>

#include "../../core/gpu_policy.hpp"

namespace scanlab::detail::optimized {

enum class algorithm {
  scan,
  reduce,
  segmented_scan,
  segmented_reduce,
  recurrence,
  column_scan,
  one_strip_scan,
  compact,
  run_length,
  reduce_by_key,
  spmv,
  sort,
  top_k,
  sort_rows,
  top_k_rows,
  sort_records,
  group
};

struct tuning {
  int threads;
  int tile_kib;                 ///< The most shared memory that a tile may fill.
  int one_wave_kib = tile_kib;  ///< Or this much, if all the tiles can then run at once.
};

/// sm_90 is measured, on an H100. The other column is a safe size for any GPU from sm_75 on.
constexpr tuning tuning_of(algorithm kernel, int compute_major) {
  constexpr tuning table[][2] = {
      //  others     sm_90
      {{256, 28}, {256, 44, 70}},  // scan
      {{256, 28}, {256, 44}},      // reduce
      {{256, 28}, {256, 44, 70}},  // segmented_scan
      {{256, 28}, {256, 42}},      // segmented_reduce
      {{256, 28}, {256, 71}},      // recurrence
      {{256, 22}, {256, 64}},      // column_scan
      {{256, 22}, {256, 102}},     // one_strip_scan: that, where a tile has whole, long rows
      {{256, 28}, {256, 71}},      // compact
      {{256, 28}, {256, 95}},      // run_length
      {{256, 28}, {256, 108}},     // reduce_by_key, and fix-up
      {{128, 8}, {128, 8}},        // spmv: small, to leave the L1 cache to x
      {{256, 44}, {256, 98}},      // sort: large, to keep the statuses under a tenth of the input
      {{256, 28}, {256, 64}},      // top_k
      {{256, 28}, {256, 44}},      // sort_rows, for the rows that share a tile
      {{256, 28}, {256, 35}},      // top_k_rows
      {{256, 28}, {256, 44}},      // sort_records
      {{256, 24}, {256, 24}},      // group
  };
  return table[static_cast<int>(kernel)][compute_major == 9 ? 1 : 0];
}

/// A short input gets smaller tiles, so that there are enough to spread over the GPU. These are
/// constants, not the GPU's own figures: the tiling decides how floats round.
inline constexpr std::size_t wanted_tiles = 128;
inline constexpr std::size_t fewest_items_per_thread = 9;

/// The tiling of `count` items, each of which fills `item_bytes` of shared memory.
inline tiling tiling_for(algorithm kernel, std::size_t count, std::size_t item_bytes,
                         int compute_major) {
  const tuning tuned = tuning_of(kernel, compute_major);
  const bool one_wave = count * item_bytes <= wanted_tiles * tuned.one_wave_kib * 1024;
  const std::size_t fit = std::max<std::size_t>(
      (one_wave ? tuned.one_wave_kib : tuned.tile_kib) * 1024 / item_bytes, 1);
  const std::size_t threads = std::min<std::size_t>(tuned.threads, fit);
  const std::size_t wanted =
      std::max(count / (wanted_tiles * threads) + 1, fewest_items_per_thread);
  const auto most = std::min<std::size_t>({fit / threads, wanted, tiling::max_items_per_thread});
  // A stride of an odd number of 4-byte words spreads a warp over all 32 banks of shared memory.
  const std::size_t per_word = item_bytes <= 2 ? 4 / item_bytes : 1;
  return {static_cast<int>(threads), static_cast<int>(((most / per_word - 1) | 1) * per_word)};
}

/// The same on the current device, unless the policy names a tiling. Then that is cut to fit.
template <class Tier>
tiling tiling_for(const gpu_policy<Tier>& policy, algorithm kernel, std::size_t count,
                  std::size_t item_bytes) {
  constexpr const char* action = "looking for a GPU";
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), action);
  const auto chosen = policy.chosen_tiling();
  if (!chosen) {
    check_cuda(cudaDeviceGetAttribute(&value, cudaDevAttrComputeCapabilityMajor, device), action);
    return tiling_for(kernel, count, item_bytes, value);
  }
  check_cuda(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
             action);
  const int fit = std::max(value / 2 / static_cast<int>(item_bytes), 1);
  const int threads = std::min(chosen->threads, fit);
  return {threads, std::min(chosen->items_per_thread, fit / threads), chosen->window};
}

}  // namespace scanlab::detail::optimized
