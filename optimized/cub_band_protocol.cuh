// The look-back of a scan down columns, on CUB's protocol, behind the calls of band_lookback.cuh.
//
// CUB's look-back is one chain of tiles, each of which passes on one value. So the tiles are
// numbered down before across, which lays the strips end to end. The value is a short row, with an
// aggregate for each column of the strip. That is a segmented scan, and band 0 has the heads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "../core/segment_sum.cuh"
#include "cub_protocol.cuh"
#include "parts/band_lookback.cuh"

namespace scanlab::detail::optimized {

template <class T>
struct short_row {
  static constexpr int size = std::clamp<int>(64 / sizeof(T), 1, 16);

  slot<T> at[size];
};

template <class T>
class cub_band_protocol {
  using row_sum = segment_sum<bool, short_row<T>>;

 public:
  /// CUB keeps an aggregate and a prefix for each tile.
  static constexpr strip_limits limits{short_row<T>::size,
                                       2 * sizeof(row_sum) / short_row<T>::size + 1};

  cub_band_protocol(scratch& scratch, const column_tiling& cut)
      : chain_(scratch, cut.bands > 1 ? cut.bands * cut.strips : 0, links) {}

  template <class In>
  __device__ column_tile take_tile(const column_tiling& cut, const In& /*in*/) const {
    if (cut.bands == 1) return {cut, blockIdx.x};
    const unsigned ticket = chain_.take_tile(gridDim.x).index;
    const unsigned bands = cut.bands;
    return {cut, ticket % bands, ticket / bands};
  }

  /// Called by the whole block, and has two barriers.
  template <class Op>
  __device__ maybe<T> look_back(const column_tiling& cut, const column_tile& tile,
                                const slot<T>& aggregate, Op op, const maybe<T>& init) const {
    if (cut.bands == 1) return init;
    __shared__ slot<short_row<T>> aggregates;
    const bool is_head = tile.band == 0;
    // The last strip may have fewer columns. The rest of its row repeats them, as padding that
    // the operator never sees.
    if (tile.leads()) {
      const T mine = is_head ? join(op, init, aggregate.value) : aggregate.value;
      for (int k = tile.column; k < short_row<T>::size; k += tile.columns)
        aggregates.value.at[k] = mine;
    }
    __syncthreads();  // The leaders' writes, before the first warp reads the row.

    const auto each_column = [&](const short_row<T>& upper, short_row<T> lower) {
      // CUB copies this into each round of its fold. Unrolled, only a small operator compiles fast.
      constexpr int unrolled =
          std::is_empty_v<Op> && std::is_arithmetic_v<T> ? short_row<T>::size : 1;
#pragma unroll unrolled
      for (int k = 0; k < short_row<T>::size; ++k) {
        if (k < tile.columns) lower.at[k] = op(upper.at[k].value, lower.at[k].value);
      }
      return lower;
    };
    const segmented<decltype(each_column)> row_op{each_column};
    const optimized::tile link(tile.strip * cut.bands + tile.band, gridDim.x, links);
    chain_.publish(link, {is_head, aggregates.value}, row_op);
    const maybe<row_sum> prefix = chain_.look_back(link, {is_head, aggregates.value}, row_op);
    if (is_head || !tile.has_chunk()) return init;
    return prefix->open.at[tile.column].value;
  }

 private:
  /// To the chain, a whole tile is one item.
  static constexpr tiling links{1, 1};

  cub_protocol<row_sum> chain_;
};

template <class T>
struct band_protocol_of<cub_lookback_tier, T> {
  using type = cub_band_protocol<T>;
};

}  // namespace scanlab::detail::optimized
