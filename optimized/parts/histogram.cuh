// Counting keys by their digits, for radix sort and radix select. A block counts a long stretch of
// the input in shared memory, so that few additions reach global memory.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../scan.cuh"

namespace scanlab::detail::optimized {

inline constexpr int histogram_threads = 256;

/// The same number of blocks for each row.
inline grid histogram_grid(std::size_t width, std::size_t rows = 1) {
  constexpr std::size_t shortest_stretch = 8192;
  constexpr std::size_t enough_blocks = 4096;
  return {rows * std::min(ceil_div(width, shortest_stretch), ceil_div(enough_blocks, rows)),
          histogram_threads};
}

/// `blocks` neighbouring blocks call visit(key) for every key. A thread loads a batch first, so
/// that its loads overlap.
template <class Keys, class Visit>
__device__ void for_each_key(const Keys& keys, unsigned blocks, Visit visit) {
  using Key = item_t<Keys>;
  constexpr int batch = sizeof(Key) <= 8 ? 8 : 1;
  constexpr std::size_t step = std::size_t{batch} * histogram_threads;
  std::size_t i = blockIdx.x % blocks * step + threadIdx.x;
  for (; i + (step - histogram_threads) < keys.size(); i += blocks * step) {
    slot<Key> loaded[batch];
    for (int k = 0; k < batch; ++k) loaded[k] = keys[i + std::size_t{histogram_threads} * k];
    for (const slot<Key>& key : loaded) visit(key.value);
  }
  for (; i < keys.size(); i += histogram_threads) visit(keys[i]);
}

/// Called by those blocks. `count(key, bins)` adds to the block's bins, and they go to `totals`.
template <int Bins, class Keys, class Count>
__device__ void histogram(const Keys& keys, unsigned blocks, std::size_t* totals, Count count) {
  __shared__ unsigned bins[Bins];
  for (int bin = threadIdx.x; bin < Bins; bin += histogram_threads) bins[bin] = 0;
  __syncthreads();  // The clearing, before the counting.
  for_each_key(keys, blocks, [&](const item_t<Keys>& key) { count(key, bins); });
  __syncthreads();  // The counting, before the bins are read.
  for (int bin = threadIdx.x; bin < Bins; bin += histogram_threads) {
    if (bins[bin] > 0) atomicAdd(reinterpret_cast<unsigned long long*>(totals + bin), bins[bin]);
  }
}

/// Turns counts into their inclusive scan. The caller's tiling is for the keys, not for these. They
/// are so few that neither protocol would have much to do, so both tiers share the kernel.
template <class Tier>
void scan_bins(const gpu_policy<Tier>& policy, device_span<std::size_t> counts) {
  scanlab::inclusive_scan(scanlab::optimized.on(policy.stream()).with(policy.pool()), counts,
                          counts);
}

}  // namespace scanlab::detail::optimized
