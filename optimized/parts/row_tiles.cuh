// Tiles for a kernel that must not mix the rows of a matrix. With tiles of up to 6 items:
//
//   narrow rows share a tile          a a b b c c | d d e e
//   a wide row has several            a a a a a a | a a | b b b b b b | b b
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "tile.cuh"

namespace scanlab::detail::optimized {

inline std::size_t items_in(tiling shape) { return shape.threads * shape.items_per_thread; }

/// The tiling of a long input.
template <class Tier>
tiling largest_tiling(const gpu_policy<Tier>& policy, algorithm kernel, std::size_t item_bytes) {
  return tiling_for(policy, kernel, std::numeric_limits<std::size_t>::max(), item_bytes);
}

/// Tiles of as many whole rows as fit in `shape`, but of one at least. Each chunk is a row.
inline tiling whole_rows(tiling shape, std::size_t width) {
  return {std::max<int>(items_in(shape) / width, 1), static_cast<int>(width)};
}

/// Each row is cut into tiles, as if it were an input by itself.
struct row_tiles {
  row_tiles(std::size_t row_width, tiling cut)
      : width(row_width), per_row(ceil_div(width, items_in(cut))), shape(cut) {}

  /// The tiles are numbered through all the rows.
  [[nodiscard]] __device__ std::size_t row_of(unsigned number) const { return number / per_row; }

  /// Its `index` and `is_last` are within its row, and its `first` is a place in the matrix.
  [[nodiscard]] __device__ tile tile_at(unsigned number) const {
    tile found(number % per_row, width, shape);
    found.first += row_of(number) * width;
    return found;
  }

  std::size_t width;
  unsigned per_row;
  tiling shape;
};

}  // namespace scanlab::detail::optimized
