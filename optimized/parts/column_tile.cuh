// A tile of a matrix, for the kernels that work down its columns.
//
// The matrix is cut into bands of rows and strips of columns. A tile is where a band meets a strip.
// Each thread has a chunk: a few consecutive rows of one column. With 6 threads and 3 columns:
//
//              strip 0   strip 1
//   band 0     0  1  2 | 0  1  2      group 0 has the first chunk of each column,
//              0  1  2 | 0  1  2
//              3  4  5 | 3  4  5      and group 1 has the second
//              3  4  5 | 3  4  5
//              --------+--------
//   band 1     0  1  2 | 0  1  2
#pragma once

#include <algorithm>
#include <cstddef>

#include "tile.cuh"

namespace scanlab::detail::optimized {

/// A block keeps a total for each chunk, so large accumulators get fewer and longer chunks.
template <class T>
constexpr int max_chunks = std::clamp<int>(4096 / sizeof(T), 1, tiling::max_threads);

/// How a matrix is cut. column_tuning.cuh chooses it.
struct column_tiling {
  std::size_t height;  ///< Of the matrix.
  std::size_t width;
  std::size_t bands;
  std::size_t strips;
  int columns;  ///< Of a full tile.
  int groups;
  int chunk;  ///< Rows in a chunk.
  int pitch;  ///< Items from one row to the next in shared memory: see column_copies.cuh.
  tiling shape;
};

struct column_tile {
  unsigned band;
  unsigned strip;
  std::size_t left;   ///< Its first column in the matrix.
  std::size_t first;  ///< The place of its top left item in the input.
  int rows;           ///< Fewer in the last band.
  int columns;        ///< Fewer in the last strip.
  int groups;         ///< How many of them have rows.
  int group;  ///< This thread's chunk, which may be empty, is rows [begin, end) of `column`.
  int column;
  int begin;
  int end;

  __device__ column_tile(const column_tiling& cut, unsigned in_band, unsigned in_strip)
      : band(in_band), strip(in_strip) {
    const std::size_t full = cut.groups * cut.chunk;
    const std::size_t top = band * full;
    left = std::size_t{strip} * cut.columns;
    first = top * cut.width + left;
    rows = min(cut.height - top, full);
    columns = min(cut.width - left, static_cast<std::size_t>(cut.columns));
    groups = ceil_div(rows, cut.chunk);
    group = threadIdx.x / cut.columns;
    column = threadIdx.x % cut.columns;
    begin = column < columns ? min(group * cut.chunk, rows) : rows;
    end = min(begin + cut.chunk, rows);
  }

  /// Tiles are numbered across before down, so those that run together are close in memory.
  __device__ column_tile(const column_tiling& cut, unsigned number)
      : column_tile(cut, number / static_cast<unsigned>(cut.strips),
                    number % static_cast<unsigned>(cut.strips)) {}

  [[nodiscard]] __device__ bool has_chunk() const { return begin < end; }
  /// The thread with a column's first chunk also does the column's shared work.
  [[nodiscard]] __device__ bool leads() const { return group == 0 && has_chunk(); }
};

}  // namespace scanlab::detail::optimized
