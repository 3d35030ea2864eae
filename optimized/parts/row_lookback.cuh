// The look-back of a radix sort in which each row is sorted by itself. The tickets run through all
// the rows, but a tile looks back only as far as the first tile of its own.
#pragma once

#include <cstddef>

#include "../../core/interface/sort.hpp"
#include "column_lookback.cuh"
#include "row_tiles.cuh"

namespace scanlab::detail::optimized {

class row_lookback : public column_lookback {
 public:
  row_lookback(scratch& scratch, std::size_t tiles, row_tiles rows, int columns)
      : column_lookback(scratch, tiles, rows.shape, columns), rows_(rows) {}

  /// Takes the next tile, and says which `row` it is in. After this, the block sees only the
  /// statuses of that row.
  template <class In>
  __device__ tile take_tile_of_row(const In& in, std::size_t& row) {
    const unsigned ticket = take_ticket([&] {
      const unsigned guess = blockIdx.x + lead;  // What `take_tile` prefetches.
      if (threadIdx.x != blockDim.x - 1 || guess >= gridDim.x) return;
      prefetch(rows_.tile_at(guess), in.keys);
      if constexpr (has_values<typename In::value>) prefetch(rows_.tile_at(guess), in.values);
      prefetch(device_span<std::uint64_t>(words_ + (guess + std::size_t{1}) * stride_, stride_));
    });
    row = rows_.row_of(ticket);
    words_ += row * rows_.per_row * stride_;
    return rows_.tile_at(ticket);
  }

 private:
  row_tiles rows_;
};

}  // namespace scanlab::detail::optimized
