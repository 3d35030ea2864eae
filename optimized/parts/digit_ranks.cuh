// A stable sort of one tile by one digit: count, scan the counts, and rank.
//
// Each warp owns a slice of the tile and a counter for each digit, and walks its slice a row of 32
// keys at a time. In between, each thread owns a digit, and turns its counters into places.
#pragma once

#include <cub/block/block_scan.cuh>

#include "../../core/interface/order.hpp"
#include "marks.cuh"
#include "tile.cuh"

namespace scanlab::detail::optimized {

inline constexpr int digit_bits = 8;
inline constexpr int radix = 1 << digit_bits;  ///< And the threads of a block: one for each digit.

template <class Order, class Key>
constexpr int passes_for = rank_bits<Order, Key> / digit_bits;

template <class Rank>
__device__ unsigned digit_of(Rank rank, int pass) {
  const std::uint64_t bits = rank;
  return __byte_perm(bits, bits >> 32, pass) % radix;
}

/// The lanes of the warp that hold the same digit as this one, by a vote on each bit.
__device__ inline unsigned lanes_with(unsigned digit) {
  unsigned same = all_lanes;
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) {
    // In C++, the compiler spends twice the instructions on `is_set ? votes : ~votes`.
    unsigned agree = 0;
    asm volatile(
        "{ .reg .pred is_set;\n"
        "  setp.ne.u32 is_set, %1, 0;\n"
        "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;\n"
        "  @!is_set not.b32 %0, %0; }"
        : "=r"(agree)
        : "r"(digit & 1U << bit));
    same &= agree;
  }
  return same;
}

/// Where one digit's keys lie in the sorted tile.
struct digit_run {
  int first;
  int count;
};

/// The whole block calls each of the three steps in turn. `digit_at(i)` is the digit of key i.
///
/// A ragged tile is padded until all the slices have the same number of rows. The padding has the
/// last digit, so it sorts behind all the keys.
class digit_ranks {
 public:
  static constexpr int warps = radix / warp_size;
  using counters = int[warps][radix];

  /// Clears the counters, so a barrier must follow.
  __device__ digit_ranks(counters& storage, int tile_size)
      : counters_(storage), size_(tile_size), rows_(ceil_div(tile_size, radix)) {
    for (auto& of_warp : counters_) of_warp[threadIdx.x] = 0;
  }

  [[nodiscard]] __device__ int padded_size() const { return rows_ * radix; }

  template <class DigitAt>
  __device__ void count(DigitAt digit_at) const {
    int* const mine = counters_[warp_index()];
    for_each_row(digit_at, [&](int /*i*/, unsigned digit) { atomicAdd(mine + digit, 1); });
    __syncthreads();  // Each warp's counts, before each digit's thread reads them.
  }

  /// Turns each counter into the place of its warp's first key with its digit.
  __device__ digit_run scan() const {
    using block_scan = ::cub::BlockScan<int, radix, ::cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ block_scan::TempStorage storage;
    digit_run run{};
    int before[warps];
    for (int warp = 0; warp < warps; ++warp) {
      before[warp] = run.count;
      run.count += counters_[warp][threadIdx.x];
    }
    block_scan(storage).ExclusiveSum(run.count, run.first);
    for (int warp = 0; warp < warps; ++warp)
      counters_[warp][threadIdx.x] = run.first + before[warp];
    if (threadIdx.x == radix - 1) run.count -= padded_size() - size_;
    return run;
  }

  /// Calls put(k, i) if key i sorts to place k, for each i below the padded size.
  template <class DigitAt, class Put>
  __device__ void rank(DigitAt digit_at, Put put) const {
    __syncthreads();  // Each digit's places, before each warp reads them.
    int* const next = counters_[warp_index()];
    const unsigned lower_lanes = (1U << lane_index()) - 1;
    for_each_row(digit_at, [&](int i, unsigned digit) {
      const unsigned same = lanes_with(digit);
      const int rank = next[digit] + __popc(same & lower_lanes);
      put(rank, i);
      __syncwarp();  // This row's reads of the counters, before its writes.
      if (same >> lane_index() == 1) next[digit] = rank + 1;
      __syncwarp();  // This row's writes, before the next row's reads.
    });
  }

 private:
  /// use(i, digit) for this lane's key in each row. The compiler cannot move a read of shared
  /// memory ahead of a write, so this reads a few rows at a time, and their waits overlap.
  template <class DigitAt, class Use>
  __device__ void for_each_row(DigitAt digit_at, Use use) const {
    constexpr int batch = 4;
    const auto padded = [&](int i) { return i < size_ ? digit_at(i) : radix - 1; };
    int i = warp_index() * rows_ * warp_size + lane_index();
#pragma unroll 1
    for (int left = rows_ / batch; left > 0; --left) {
      unsigned digits[batch];
      for (int k = 0; k < batch; ++k) digits[k] = padded(i + k * warp_size);
#pragma unroll
      for (int k = 0; k < batch; ++k, i += warp_size) use(i, digits[k]);
    }
#pragma unroll 1
    for (int left = rows_ % batch; left > 0; --left, i += warp_size) use(i, padded(i));
  }

  counters& counters_;
  int size_;
  int rows_;
};

}  // namespace scanlab::detail::optimized
