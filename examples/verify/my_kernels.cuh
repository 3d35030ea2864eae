// Kernels as a first course has them, for verify_test.cu to hold to the reference.
#pragma once

#include <scanlab/core/device_array.hpp>
#include <scanlab/core/operators.hpp>

constexpr int tile = 128;

inline int tiles_in(int n) { return (n + tile - 1) / tile; }

/// Hillis-Steele within each tile. The tile's total goes to `totals`.
template <class T, class Op>
__global__ void scan_tiles(const T* in, T* out, T* totals, int n, Op op) {
  __shared__ T folds[tile];
  const int t = threadIdx.x;
  const int i = blockIdx.x * tile + t;
  if (i < n) folds[t] = in[i];
  for (int step = 1; step < tile; step *= 2) {
    const bool folds_more = i < n && t >= step;
    __syncthreads();  // The last round's writes, before this round's reads.
    T earlier{};
    if (folds_more) earlier = folds[t - step];
    __syncthreads();  // This round's reads, before its writes.
    if (folds_more) folds[t] = op(earlier, folds[t]);
  }
  if (i < n) out[i] = folds[t];
  if (i == n - 1 || (i < n && t == tile - 1)) totals[blockIdx.x] = folds[t];
}

template <class T, class Op>
__global__ void add_carries(T* out, const T* totals, int n, Op op) {
  const int i = (blockIdx.x + 1) * tile + threadIdx.x;
  if (i < n) out[i] = op(totals[blockIdx.x], out[i]);
}

template <class T, class Op>
void generic_scan(const T* in, T* out, int n, Op op) {
  if (n == 0) return;
  const int tiles = tiles_in(n);
  scanlab::device_array<T> totals(tiles);
  scan_tiles<<<tiles, tile>>>(in, out, totals.data(), n, op);
  if (tiles == 1) return;
  generic_scan(totals.data(), totals.data(), tiles, op);
  add_carries<<<tiles - 1, tile>>>(out, totals.data(), n, op);
}

inline void prefix_sum(const int* in, int* out, int n) {
  generic_scan(in, out, n, scanlab::plus{});
}

static __global__ void flag_positive(const float* in, int* flags, int n) {
  const int i = blockIdx.x * tile + threadIdx.x;
  if (i < n) flags[i] = in[i] > 0 ? 1 : 0;
}

static __global__ void gather_positive(const float* in, const int* ranks, float* kept, int* count,
                                       int n) {
  const int i = blockIdx.x * tile + threadIdx.x;
  if (i < n && in[i] > 0) kept[ranks[i] - 1] = in[i];
  if (i == n - 1) *count = ranks[i];
}

/// Needs an item at least. `count` is on the device.
inline void keep_positive(const float* in, float* kept, int* count, int n) {
  scanlab::device_array<int> ranks(n);
  flag_positive<<<tiles_in(n), tile>>>(in, ranks.data(), n);
  prefix_sum(ranks.data(), ranks.data(), n);
  gather_positive<<<tiles_in(n), tile>>>(in, ranks.data(), kept, count, n);
}

/// Odd-even transposition, in one block. Only neighbours swap, and never on a tie, so it is stable.
static __global__ void sort_in_block(unsigned* keys, int* values, int n) {
  for (int round = 0; round < n; ++round) {
    const int left = 2 * threadIdx.x + round % 2;
    if (left + 1 < n && keys[left] > keys[left + 1]) {
      const unsigned key = keys[left];
      const int value = values[left];
      keys[left] = keys[left + 1];
      values[left] = values[left + 1];
      keys[left + 1] = key;
      values[left + 1] = value;
    }
    __syncthreads();  // This round's swaps, before the next round's comparisons.
  }
}

/// A warp for each row.
static __global__ void softmax_rows(const float* x, float* y, int width) {
  const int first = blockIdx.x * width;
  float total = 0;
  for (int i = threadIdx.x; i < width; i += warpSize) total += expf(x[first + i]);
  for (int gap = warpSize / 2; gap > 0; gap /= 2) total += __shfl_xor_sync(~0U, total, gap);
  for (int i = threadIdx.x; i < width; i += warpSize) y[first + i] = expf(x[first + i]) / total;
}
