// A running sum of floats that never falls.
//
// Floats round, so the grouping matters. With 2^24 before a chunk of 1 and 1, adding the items to
// the carry gives 2^24 twice, but the next chunk starts from 2^24 + (1 + 1). The sum then rises
// where its item is 0, and with other numbers it falls.
//
// So every result is tiles + (warps + (lanes + chunk)), which is exactly how the next chunk's carry
// is made. A sum of items that are not negative then never falls, and a zero leaves it as it was,
// so it can be searched to draw samples.
#pragma once

#include "../../core/launch.cuh"
#include "../../core/maybe.hpp"
#include "../../core/segment_sum.cuh"

namespace scanlab::detail::optimized {

/// Adding -0.0 changes nothing. Adding +0.0 would turn a sum of -0.0 into +0.0.
template <class T>
constexpr T nothing = -T{0};

/// Called by the whole warp: adds `mine` of the lanes from `first` up to, but without, this one. It
/// goes from left to right. Doubling is shorter, but groups each lane's terms in another way.
template <class T>
__device__ T sum_of_earlier_lanes(T mine, int first = 0) {
  const unsigned wanted = (1U << lane_index()) - (1U << first);
  T sum = nothing<T>;
#pragma unroll
  for (int lane = 0; lane < warp_size - 1; ++lane) {
    const T next = __shfl_sync(all_lanes, mine, lane);
    if ((wanted >> lane & 1) != 0) sum += next;
  }
  return sum;
}

/// With segments, the sum starts at the last earlier lane that has a head.
template <class T>
__device__ segment_sum<bool, T> sum_of_earlier_lanes(segment_sum<bool, T> mine) {
  const unsigned heads = __ballot_sync(all_lanes, mine.heads) & ((1U << lane_index()) - 1);
  return {heads != 0, sum_of_earlier_lanes(mine.open, warp_size - 1 - __clz(heads | 1))};
}

/// The carry, as a thread walks its chunk.
template <class T>
class running_sum {
 public:
  /// The sums of the earlier tiles, of the earlier warps in this tile, and of the earlier lanes.
  __device__ running_sum(const maybe<T>& tiles, const maybe<T>& warps, const maybe<T>& lanes)
      : tiles_(or_zero(tiles)), warps_(or_zero(warps)), lanes_(or_zero(lanes)) {}

  /// Takes in the next item, and returns the sum up to and including it, or the sum before it.
  __device__ T add(T item, bool exclusive) {
    const T before = chunk_;
    chunk_ += item;
    return tiles_ + (warps_ + (lanes_ + (exclusive ? before : chunk_)));
  }

 private:
  static __device__ T or_zero(const maybe<T>& sum) { return sum ? *sum : nothing<T>; }

  T tiles_;
  T warps_;
  T lanes_;
  T chunk_ = nothing<T>;
};

}  // namespace scanlab::detail::optimized
