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
//
// Every tile holds about as many items, so the shape follows the matrix. A narrow matrix has one
// strip, and many groups. A matrix of few rows has one band, and very wide strips.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>

#include "tile.cuh"

namespace scanlab::detail::optimized {

/// As many values as a little shared memory holds.
template <class T>
constexpr int few_values = std::max<int>(8192 / sizeof(T), 1);

/// A block keeps a total for each chunk, so large accumulators get fewer and longer chunks.
template <class T>
constexpr int max_chunks = std::min(few_values<T>, tiling::max_threads);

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
    const std::size_t left = std::size_t{strip} * cut.columns;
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

/// What a tall matrix's tiles must allow for.
struct strip_limits {
  int most_columns = 64;
  /// Scratch for each column of a band. The bands are tall enough to keep it under 5% of the input.
  std::size_t status_bytes = 0;
};

/// Cuts a matrix of In, whose tiles hold Item, for accumulators of type Acc.
template <class In, class Item, class Acc, class Tier>
column_tiling column_tiling_for(const gpu_policy<Tier>& policy, algorithm kernel, std::size_t count,
                                std::size_t width, strip_limits limits) {
  using std::size_t;
  constexpr size_t always_fit = 44 * 1024 / sizeof(Item);
  const tiling shape = tiling_for(policy, kernel, count, sizeof(Item));
  const size_t height = count / width;
  const size_t threads = std::min(shape.threads, max_chunks<Acc>);
  // A band of one row would make no matrix shorter.
  const size_t wanted_rows = policy.chosen_tiling() ? 0 : 22 * limits.status_bytes / sizeof(In);
  const size_t least_rows = std::max<size_t>(std::min(wanted_rows, always_fit), 3);
  const size_t items = std::max<size_t>(shape.threads * shape.items_per_thread, least_rows);

  size_t widest = std::bit_floor(std::min<size_t>(
      {items / least_rows, ceil_div(threads, 4), static_cast<size_t>(limits.most_columns)}));
  widest = std::max(widest, items / height);

  // Strips of about equal width, in whole sectors of 32 bytes where they are wide enough.
  const size_t sector = std::min(std::bit_floor(ceil_div<size_t>(32, sizeof(Item))), widest);
  const size_t even = ceil_div(width, ceil_div(width, widest / sector * sector));
  const size_t columns = width <= widest ? width : round_up(even, sector);
  const size_t pitch = columns + (packs_vectors<Item> ? (width - columns) % vector_items<Item> : 0);

  // Chunks of an odd length spread the groups of a warp over the banks of shared memory.
  const size_t groups = std::max<size_t>(threads / columns, 1);
  const size_t odd = (std::max(items / (groups * pitch), size_t{1}) - 1) | 1;
  const size_t chunk = height * columns <= items ? ceil_div(height, groups)
                                                 : std::max(odd, ceil_div(least_rows, groups));
  return {height,
          width,
          ceil_div(height, groups * chunk),
          ceil_div(width, columns),
          static_cast<int>(columns),
          static_cast<int>(groups),
          static_cast<int>(chunk),
          static_cast<int>(pitch),
          shape};
}

/// A block for each tile, with shared memory for its items.
template <class Item>
grid block_per_tile(const column_tiling& cut) {
  const std::size_t rows = std::min<std::size_t>(cut.groups * cut.chunk, cut.height);
  const std::size_t slack = packs_vectors<Item> ? 2 * vector_items<Item> : 0;
  return {cut.bands * cut.strips, round_up(cut.shape.threads, warp_size),
          (rows * cut.pitch + slack) * sizeof(Item)};
}

}  // namespace scanlab::detail::optimized
