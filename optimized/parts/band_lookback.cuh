// The look-back of a scan down columns: column_lookback.cuh, for any operator.
//
// Each column of a tile needs the fold of the bands above it. The sort adds counts as its search
// meets them, nearest first. A float sum must go from the prefix downwards, as in lookback.cuh. So
// the search keeps what it sees in shared memory, and the column's leader folds that afterwards.
// The column's other threads have nothing else to do, so they share the search.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "column_lookback.cuh"
#include "column_tuning.cuh"

namespace scanlab::detail::optimized {

/// A small value passes for a tally, whose status is one word.
template <class T>
using band_status = std::conditional_t<sizeof(T) < sizeof(tally), tally, T>;

template <class T>
class band_lookback : lookback<band_status<T>> {
  using Status = band_status<T>;

 public:
  static constexpr strip_limits limits{.scratch_bytes = tile_status<Status>::words * 8};

  band_lookback(scratch& scratch, const column_tiling& cut)
      : lookback<Status>(scratch, statuses_for(cut), cut.shape,
                         {.padding_bytes = sizeof(std::uint64_t)}) {
    // The more strips there are, the fewer of the tiles that run together share a column.
    const int window = ceil_div<std::size_t>(cut.shape.window, 2 * cut.strips);
    searchers_ = std::min(ceil_div(window, in_flight), cut.groups);
  }

  template <class In>
  __device__ column_tile take_tile(const column_tiling& cut, const In& in) const {
    if (cut.bands == 1) return {cut, blockIdx.x};
    const unsigned ticket = this->take_ticket([&] {
      // A band is one stretch of memory. If it has few tiles, each fetches a share of a later one.
      const unsigned ahead = blockIdx.x + this->lead;
      if (cut.strips > 8 || threadIdx.x != blockDim.x - 1 || ahead >= gridDim.x) return;
      const column_tile guess(cut, ahead);
      if constexpr (in_memory<In>)
        prefetch(
            in.subspan(guess.first + guess.left * (guess.rows - 1), guess.rows * guess.columns));
    });
    return {cut, ticket};
  }

  /// Called by the whole block, and has two barriers. Publishes the leaders' aggregates, and gives
  /// each thread `init`, folded with its column in all the bands above.
  template <class Op>
  __device__ maybe<T> look_back(const column_tiling& cut, const column_tile& tile,
                                const slot<T>& aggregate, Op op, const maybe<T>& init) const {
    __shared__ slot<T> seen[most_seen];
    __shared__ std::uint16_t prefix_depth[max_chunks<T>];  // Where each searcher found a prefix.
    const auto status_in = [&](unsigned band) {
      return this->status(place_of(cut, band, tile.left + tile.column));
    };
    const auto publish = [&](flag kind, const T& value) {
      if (tile.band + 1 < cut.bands) status_in(tile.band).publish(kind, bytes_as<Status>(value));
    };
    const auto seen_at = [&](int depth) -> T& {  // The column's value, depth + 1 bands up.
      return seen[depth * cut.columns + tile.column].value;
    };
    if (tile.band == 0) {
      if (tile.leads()) publish(flag::prefix, join(op, init, aggregate.value));
      return init;
    }
    if (tile.leads()) publish(flag::aggregate, aggregate.value);

    // With 4 searchers, group 1 reads the depths 1, 5, 9 and so on. Past band 0, it reads band 0.
    if (tile.group < searchers_ && tile.column < tile.columns) {
      const auto depth = [&](int step) { return tile.group + step * searchers_; };
      const int steps = most_seen / (cut.columns * searchers_);
      prefix_depth[threadIdx.x] = depth(search_column<Status, in_flight>(
          [&](int step) { return status_in(tile.band - min(depth(step) + 1, tile.band)); },
          [&](int step, const Status& value) { seen_at(depth(step)) = bytes_as<T>(value); },
          steps));
    }
    __syncthreads();  // The searchers' writes, before the leader's reads.

    if (tile.leads()) {
      int depth = prefix_depth[tile.column];
#pragma unroll 1
      for (int group = 1; group < searchers_; ++group)
        depth = min(depth, prefix_depth[group * cut.columns + tile.column]);
      T total = seen_at(depth);
#pragma unroll in_flight
      while (depth > 0) total = op(total, seen_at(--depth));
      publish(flag::prefix, op(total, aggregate.value));
      seen_at(0) = total;
    }
    __syncthreads();  // The leader's write of the prefix, before its column's reads.
    return tile.has_chunk() ? seen_at(0) : maybe<T>();
  }

 private:
  /// As many values as a little shared memory holds. Each searcher has room for one at least.
  static constexpr int most_seen = std::max<int>(8192 / sizeof(T), max_chunks<T>);
  /// Statuses that a searcher reads at once.
  static constexpr int in_flight = sizeof(T) <= sizeof(std::uint64_t) ? 4 : 1;

  /// Each band's statuses start in a new sector of 32 bytes. The ticket counter is in the first.
  static __host__ __device__ std::size_t place_of(const column_tiling& cut, std::size_t band,
                                                  std::size_t column) {
    constexpr std::size_t per_sector = ceil_div(4, tile_status<Status>::words);
    return per_sector - 1 + band * round_up(cut.width, per_sector) + column;
  }

  /// A band has a status for each column, but nobody reads the last band's. With fewer than two,
  /// `lookback` would borrow no ticket counter.
  static std::size_t statuses_for(const column_tiling& cut) {
    return cut.bands > 1 ? std::max<std::size_t>(place_of(cut, cut.bands - 1, 0), 2) : 0;
  }

  int searchers_;  ///< For each column.
};

/// The look-back of a tier down the columns of a matrix, as `protocol` is along an array.
template <class Tier, class T>
struct band_protocol_of : protocol_of<Tier, T> {};

template <class T>
struct band_protocol_of<optimized_tier, T> {
  using type = band_lookback<T>;
};

template <class Tier, class T>
using band_protocol = typename band_protocol_of<Tier, T>::type;

}  // namespace scanlab::detail::optimized
