// Small kernels that are right, unless they are told to make one mistake.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/device_array.hpp"

namespace scanlab::verify_tests {

enum class mistake {
  none,
  tile_edge,
  lost_carry,
  swapped_operands,
  missing_barrier,
  zero_padding,
  write_past_end,
  read_past_end,
  unwritten_last,
  changed_input,
  wrong_count,
  unstable,
  unsigned_order,
  one_window,
};

constexpr int tile = 64;

/// One block scans tile after tile, and carries the total along.
template <class T, class Op>
__global__ void scan_kernel(T* in, T* out, int n, Op op, mistake made) {
  __shared__ T folds[tile];
  const int t = threadIdx.x;
  T carry{};
  for (int first = 0; first < n; first += tile) {
    const int i = first + t;
    const bool is_real = i < n || made == mistake::read_past_end;
    if (made == mistake::zero_padding) folds[t] = T{};
    if (is_real) folds[t] = in[i];
    for (int step = 1; step < tile; step *= 2) {
      const bool folds_more = t >= step && (is_real || made == mistake::zero_padding);
      __syncthreads();
      const T earlier = folds_more ? folds[t - step] : T{};
      if (made != mistake::missing_barrier) __syncthreads();
      if (folds_more) folds[t] = op(earlier, folds[t]);
    }
    if (is_real && first > 0 && made != mistake::lost_carry) {
      folds[t] = made == mistake::swapped_operands ? op(folds[t], carry) : op(carry, folds[t]);
    }
    const int end = n + (made == mistake::write_past_end) - (made == mistake::unwritten_last);
    if (i < end) out[i] = folds[t];
    if (i < n && made == mistake::changed_input) in[i] = folds[t];
    __syncthreads();
    if (first + tile < n) carry = folds[made == mistake::tile_edge ? tile - 2 : tile - 1];
    __syncthreads();
  }
}

/// Counts the keys that go before its own.
static __global__ void sort_kernel(const int* keys, const int* values, int* out_keys,
                                   int* out_values, int n, mistake made) {
  const int i = threadIdx.x;
  if (i >= n) return;
  const int flip = made == mistake::unsigned_order ? INT_MIN : 0;
  int place = 0;
  for (int j = 0; j < n; ++j) {
    const bool wins_tie = made == mistake::unstable ? j > i : j < i;
    if ((keys[j] ^ flip) < (keys[i] ^ flip) || (keys[j] == keys[i] && wins_tie)) ++place;
  }
  out_keys[place] = keys[i];
  if (values != nullptr) out_values[place] = values[i];
}

// The rest are loops for one thread.

/// A block for each tile of `items`. A status has its flag above its value, and starts as 0.
static __global__ void lookback_kernel(const unsigned* in, unsigned* out, int n, int items,
                                       volatile std::uint64_t* statuses, mistake made) {
  constexpr std::uint64_t aggregate = std::uint64_t{1} << 32;
  constexpr std::uint64_t prefix = 2 * aggregate;
  constexpr int window = 32;
  const int mine = blockIdx.x;
  const int end = min((mine + 1) * items, n);
  unsigned total = 0;
  for (int i = mine * items; i < end; ++i) total += in[i];
  statuses[mine] = aggregate | total;
  unsigned carry = 0;
  for (int earlier = mine - 1; earlier >= 0; --earlier) {
    std::uint64_t status = 0;
    while (status == 0) status = statuses[earlier];
    carry += static_cast<unsigned>(status);
    if (status >= prefix || (made == mistake::one_window && mine - earlier == window)) break;
  }
  statuses[mine] = prefix | (carry + total);
  for (int i = mine * items; i < end; ++i) out[i] = carry += in[i];
}

static __global__ void compact_kernel(const int* in, int* kept, int* count, int n, mistake made) {
  *count = 0;
  for (int i = 0; i < n; ++i) {
    if (in[i] == 0) continue;
    kept[*count] = in[i];
    if (made != mistake::wrong_count || i + 1 < n) ++*count;
  }
}

/// With no flags there is one segment, and with no `out` only its total is wanted.
template <class T, class Op>
__global__ void fold_kernel(const bool* flags, const T* in, T* out, T* total, int n, Op op, T start,
                            bool exclusive) {
  T fold = start;
  for (int i = 0; i < n; ++i) {
    const T before = flags != nullptr && flags[i] ? start : fold;
    fold = op(before, in[i]);
    if (out != nullptr) out[i] = exclusive ? before : fold;
  }
  if (total != nullptr) *total = fold;
}

/// With no values, each counts as 1.
static __global__ void runs_kernel(const int* keys, const unsigned* values, int* out_keys,
                                   unsigned* totals, int* count, int n, mistake made) {
  *count = 0;
  for (int i = 0; i < n; ++i) {
    const bool at_edge = made == mistake::tile_edge && i % tile == 0;
    if (i == 0 || keys[i] != keys[i - 1] || at_edge) {
      out_keys[*count] = keys[i];
      totals[(*count)++] = 0;
    }
    totals[*count - 1] += values == nullptr ? 1 : values[i];
  }
}

/// What `launch` writes through the pointer that it is given.
template <class T, class Launch>
T result_of(Launch launch) {
  device_array<T> result(1);
  launch(result.data());
  return result.to_host()[0];
}

}  // namespace scanlab::verify_tests
