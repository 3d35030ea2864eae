// Kernels whose results round, or that have no reference in scanlab.
#pragma once

#include "tests/verify/kernels.cuh"

namespace scanlab::verify_tests {

struct slip {
  int dropped = -1;       ///< This item is taken for 0.
  int unwritten = -1;     ///< This result is not stored.
  int not_a_number = -1;  ///< This result is a NaN.
};

/// One thread adds from left to right, in a `Sum`.
template <class Sum, class In, class Out>
__global__ void chain_kernel(const In* in, Out* out, int n, slip made) {
  Sum sum = 0;
  for (int i = 0; i < n; ++i) {
    if (i != made.dropped) sum += static_cast<Sum>(in[i]);
    if (i == made.not_a_number) sum = static_cast<Sum>(nanf(""));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8_t is a number
    if (i != made.unwritten) out[i] = static_cast<Out>(sum);
  }
}

/// One thread scans in the order of a Brent-Kung tree: up, and down again.
template <class T, class Op>
__global__ void tree_kernel(const T* in, T* out, int n, Op op) {
  for (int i = 0; i < n; ++i) out[i] = in[i];
  int step = 1;
  for (; step < n; step *= 2) {
    for (int i = 2 * step - 1; i < n; i += 2 * step) out[i] = op(out[i - step], out[i]);
  }
  for (; step > 0; step /= 2) {
    for (int i = 3 * step - 1; i < n; i += 2 * step) out[i] = op(out[i - step], out[i]);
  }
}

/// The map x -> decay * x + input. A flag and a double give it padding.
struct average_step {
  bool restarts;
  float decay;
  double input;
};

struct then_step {
  __host__ __device__ average_step operator()(average_step f, average_step g) const {
    if (g.restarts) return g;
    return {f.restarts, f.decay * g.decay, g.decay * f.input + g.input};
  }
};

/// A thread for each row. Only the first `summed` items of a row count towards its total.
static __global__ void softmax_kernel(const float* x, float* y, int rows, int width, int summed) {
  const int row = blockIdx.x * tile + threadIdx.x;
  if (row >= rows) return;
  float total = 0;
  for (int i = min(width, summed) - 1; i >= 0; --i) total += __expf(x[row * width + i]);
  for (int i = row * width; i < (row + 1) * width; ++i) y[i] = __expf(x[i]) / total;
}

template <class Product>
__global__ void saxpy_kernel(int n, float a, const float* x, float* y) {
  for (int i = threadIdx.x; i < n; i += tile)
    y[i] += static_cast<float>(static_cast<Product>(a * x[i]));
}

static __global__ void segment_sums_kernel(const int* offsets, const int* in, int* sums,
                                           int segments, bool skips_empty) {
  for (int s = 0; s < segments; ++s) {
    unsigned sum = 0;
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) sum += in[i];
    if (!skips_empty || offsets[s] < offsets[s + 1]) sums[s] = sum;
  }
}

struct top_k_habits {
  bool later_ties_win = false;
  bool worst_first = false;
  bool first_place_of_a_tie = false;  ///< Wrong: keys that tie all get the same place.
};

/// Each thread counts the keys that beat its own.
static __global__ void top_k_kernel(const int* in, int* best, int* places, int n, int k,
                                    top_k_habits habits) {
  const int i = threadIdx.x;
  if (i >= n) return;
  int rank = 0;
  int place = i;
  for (int j = 0; j < n; ++j) {
    rank += in[j] > in[i] || (in[j] == in[i] && (habits.later_ties_win ? j > i : j < i));
    if (habits.first_place_of_a_tie && in[j] == in[i]) place = min(place, j);
  }
  if (rank >= k) return;
  if (habits.worst_first) rank = k - 1 - rank;
  best[rank] = in[i];
  if (places != nullptr) places[rank] = place;
}

}  // namespace scanlab::verify_tests
