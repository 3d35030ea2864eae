// Chooses the shape of a matrix's tiles. The figures are measured, on an H100.
//
// Every tile holds about as many items, so the shape follows the matrix. A narrow matrix has one
// strip, and many groups. A matrix of few rows has one band, and very wide strips. Addresses have
// no say in this, for the tiling decides how floats round.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "column_tile.cuh"

namespace scanlab::detail::optimized {

/// What the kernel's look-back asks of a matrix with several bands.
struct strip_limits {
  std::size_t most_columns = 128;
  std::size_t scratch_bytes = 0;  ///< For each column of each band.
};

/// The fewest items that fill whole sectors of 32 bytes, which is how memory is written.
template <class T>
constexpr std::size_t sector_items = 32 / std::gcd(32, sizeof(T));

/// Two blocks that each write a part of one sector are slow. So where strips cannot end between
/// sectors, they are wider, or there is only one. But wide strips make a look-back read more.
template <class Item>
std::size_t best_columns(std::size_t width) {
  if (width % sector_items<Item> == 0) return 64;
  return width <= 112 ? width : std::min<std::size_t>(ceil_div(width, 2), 128);
}

/// Strips of about equal width, and of whole sectors if the rows are.
template <class Item>
std::size_t even_columns(std::size_t width, std::size_t most) {
  if (width <= most) return width;
  constexpr std::size_t sector = sector_items<Item>;
  const std::size_t unit = width % sector == 0 && sector <= most ? sector : 1;
  return round_up(ceil_div(width, ceil_div(width, most / unit * unit)), unit);
}

/// Cuts a matrix of In, whose tiles hold Item, for accumulators of type Acc.
template <class In, class Item, class Acc, class Tier>
column_tiling column_tiling_for(const gpu_policy<Tier>& policy, algorithm kernel, std::size_t count,
                                std::size_t width, strip_limits limits) {
  using std::size_t;
  const size_t height = count / width;
  const bool tuned = !policy.chosen_tiling();
  size_t most = std::min(best_columns<Item>(width), limits.most_columns);

  // In a single strip, a search meets every tile that is running, so those are few and large.
  const bool large = tuned && kernel == algorithm::column_scan && width > 40 && width <= most;
  const size_t together = large ? 2 : 1;  // Items that `tiling_for` counts as one.
  const tiling shape = tiling_for(policy, large ? algorithm::one_strip_scan : kernel,
                                  count / together, together * sizeof(Item));
  const size_t threads = std::min(shape.threads, max_chunks<Acc>);

  // Bands are tall enough to keep the scratch under 5% of the input, if any GPU has room for that.
  // They always have several rows, or a reduce would never end.
  const size_t thrifty = std::min(22 * limits.scratch_bytes / sizeof(In), 44 * 1024 / sizeof(Item));
  const size_t least_rows = std::max<size_t>(tuned ? thrifty : 0, 3);
  const size_t items = std::max(together * shape.threads * shape.items_per_thread, least_rows);
  most = std::min({most, items / least_rows, ceil_div(threads, 2)});

  // One band needs no look-back, which is worth strips of half the width. A row that holds a vector
  // may be padded by almost one more.
  constexpr size_t unit = packs_vectors<Item> ? vector_items<Item> : 1;
  const size_t room = items / height;
  const bool one_band = room >= ceil_div(most, 2);
  if (one_band) most = room < unit ? room : room - (unit - 1);
  const size_t columns = even_columns<Item>(width, most);
  const size_t pitch = columns < unit ? columns : columns + (width - columns) % unit;

  // Chunks of an odd length spread the groups of a warp over the banks of shared memory.
  const size_t groups = std::max<size_t>(threads / columns, 1);
  const size_t odd = (std::max<size_t>(items / (groups * pitch), 1) - 1) | 1;
  const size_t chunk =
      one_band ? ceil_div(height, groups) : std::max(odd, ceil_div(least_rows, groups));
  return {.height = height,
          .width = width,
          .bands = ceil_div(height, groups * chunk),
          .strips = ceil_div(width, columns),
          .columns = static_cast<int>(columns),
          .groups = static_cast<int>(groups),
          .chunk = static_cast<int>(chunk),
          .pitch = static_cast<int>(pitch),
          .shape = shape};
}

/// A block for each tile. Its items may start up to a vector late, at either end of the array.
template <class Item>
grid block_per_tile(const column_tiling& cut) {
  const std::size_t rows = std::min<std::size_t>(cut.groups * cut.chunk, cut.height);
  const std::size_t slack = packs_vectors<Item> ? 2 * vector_items<Item> : 0;
  return {cut.bands * cut.strips, round_up(cut.shape.threads, warp_size),
          (rows * cut.pitch + slack) * sizeof(Item)};
}

}  // namespace scanlab::detail::optimized
