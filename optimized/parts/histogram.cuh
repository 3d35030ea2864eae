// Counting keys by their digits, for radix sort and radix select. A block counts a long stretch of
// the input in shared memory, so that few additions reach global memory.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../scan.cuh"

namespace scanlab::detail::optimized {

inline constexpr int histogram_threads = 256;

inline grid histogram_grid(std::size_t count) {
  constexpr std::size_t shortest_stretch = 8192;
  constexpr std::size_t most_blocks = 4096;
  return {std::min(ceil_div(count, shortest_stretch), most_blocks), histogram_threads};
}

/// The grid calls visit(key) for every key. A thread loads a batch first, so that its loads
/// overlap.
template <class Key, class Visit>
__device__ void for_each_key(device_span<const Key> keys, Visit visit) {
  constexpr int batch = sizeof(Key) <= 8 ? 8 : 1;
  constexpr std::size_t step = std::size_t{batch} * histogram_threads;
  std::size_t i = blockIdx.x * step + threadIdx.x;
  for (; i + (step - histogram_threads) < keys.size(); i += gridDim.x * step) {
    slot<Key> loaded[batch];
    for (int k = 0; k < batch; ++k) loaded[k] = keys[i + std::size_t{histogram_threads} * k];
    for (const slot<Key>& key : loaded) visit(key.value);
  }
  for (; i < keys.size(); i += histogram_threads) visit(keys[i]);
}

/// Called by the whole grid. `count(key, bins)` adds to the block's bins, and they go to `totals`.
template <int Bins, class Key, class Count>
__device__ void histogram(device_span<const Key> keys, std::size_t* totals, Count count) {
  __shared__ unsigned bins[Bins];
  for (int bin = threadIdx.x; bin < Bins; bin += histogram_threads) bins[bin] = 0;
  __syncthreads();  // The clearing, before the counting.
  for_each_key(keys, [&](const Key& key) { count(key, bins); });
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
