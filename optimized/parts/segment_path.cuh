// Sharing out items and segments, so that every tile has the same work whatever their lengths.
//
// A loop over the segments takes a step for each item, and a step to end each segment. That path is
// cut into equal tiles, as in spmv.cuh. With the offsets 0 5 5 5 6, and four steps to a tile:
//
//   steps   a b c d | e end end end | f end        a to f are the items
//   starts  item 0    item 4          item 5
//           segment 0 segment 0       segment 3
//
// A segment's end always stays in the tile of its last item. No row is empty, so with rows only the
// items count as steps, and a division finds where a tile starts.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../../core/interface/segmented_reduce.hpp"
#include "heads.cuh"

namespace scanlab::detail::optimized {

struct path_point {
  std::size_t item;     ///< How many items come before this point.
  std::size_t segment;  ///< How many segments have ended.
};

/// A thread for each tile finds where it starts. Every search halves the same range, so the
/// segments that they find never fall, even if the offsets are wrong.
template <class Segments>
__global__ void find_starts_kernel(Segments segments, std::size_t items, std::size_t tile_steps,
                                   device_span<path_point> starts) {
  const std::size_t t = grid_index();
  if (t >= starts.size()) return;
  const std::size_t steps = t * tile_steps;
  std::size_t high = segment_count(segments, items);
  std::size_t low = t + 1 == starts.size() ? high : 0;
  while (t > 0 && low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (start_of_segment(segments, middle + 1) + middle <= steps) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  starts[t] = {min(max(steps, start_of_segment(segments, low) + low) - low, items), low};
}

template <class Segments>
class segment_path {
 public:
  static std::size_t steps(const Segments& segments, std::size_t items) {
    if constexpr (of_offsets<Segments>) {
      // Even with nothing to reduce, one tile checks the offsets.
      return std::max<std::size_t>(items + segment_count(segments, items), 1);
    } else {
      return items;
    }
  }

  segment_path(scratch& scratch, const Segments& segments, std::size_t items, tiling shape)
      : segments_(segments), items_(items), shape_(shape), faults_(scratch.faults()) {
    if constexpr (of_offsets<Segments>) {
      const auto starts =
          scratch.take<path_point>(ceil_div(steps(segments, items), tile_steps()) + 1);
      launch(scratch.stream(), thread_per_item(starts.size()), find_starts_kernel<Segments>,
             segments, items, tile_steps(), starts);
      starts_ = starts.data();
    }
  }

  /// The shared memory that `mark_heads` takes.
  [[nodiscard]] std::size_t shared_bytes() const {
    return of_offsets<Segments> ? array_bytes<unsigned>(head_bits::words_for(tile_steps())) : 0;
  }

  [[nodiscard]] __device__ path_point start_of_tile(std::size_t t) const {
    if constexpr (of_offsets<Segments>) {
      return starts_[t];
    } else {
      const std::size_t item = min(t * tile_steps(), items_);
      return {item, item / segments_.width};
    }
  }

  /// The items between two points, which may be none. Wrong offsets cannot make too many.
  [[nodiscard]] __device__ tile tile_between(path_point from, path_point to) const {
    tile between(0, min(max(from.item, to.item) - from.item, tile_steps()), shape_);
    between.first = from.item;
    return between;
  }

  /// The place in the tile at which a segment ends that began before it, or 0 if none does.
  [[nodiscard]] __device__ int end_of_earlier_segment(const tile& tile, path_point from,
                                                      path_point to) const {
    if (from.segment == to.segment) return 0;
    const std::size_t begin = start_of(from.segment);
    const std::size_t end = start_of(from.segment + 1) - tile.first;
    return begin < tile.first && end <= tile.size ? end : 0;
  }

  /// Called by the whole block, and has a barrier. Checks the tile's offsets and sets a bit at each
  /// head. After another barrier, a `tile_segments` can read the result.
  __device__ auto mark_heads([[maybe_unused]] shared_memory& shared,
                             [[maybe_unused]] const tile& tile, [[maybe_unused]] path_point from,
                             [[maybe_unused]] path_point to) const {
    if constexpr (of_offsets<Segments>) {
      if (threadIdx.x == 0)
        prefetch(
            segments_.offsets.subspan(from.segment, min(to.segment - from.segment, tile_steps())));
      const int words = head_bits::words_for(tile.size);
      const head_bits heads{shared.take<unsigned>(words), tile.first};
      for (int w = threadIdx.x; w < words; w += blockDim.x) heads.words[w] = 0;
      __syncthreads();  // The clearing of the words, before any thread sets a bit.
      std::size_t first_bad = highest<std::size_t>;
#pragma unroll 4
      for (std::size_t s = from.segment + threadIdx.x; s <= to.segment; s += blockDim.x) {
        if (!offset_is_valid(segments_.offsets, s, items_)) first_bad = min(first_bad, s);
        if (start_of(s) - tile.first < tile.size) heads.set(start_of(s));
      }
      if (first_bad <= to.segment) faults_.report(data_fault::bad_row_offset, first_bad);
      return heads;
    } else {
      return segments_;
    }
  }

  /// The block calls visit(segment, begin, end) for each segment that ends between two points.
  template <class Visit>
  __device__ void for_each_segment(path_point from, path_point to, Visit visit) const {
    constexpr int batch = of_offsets<Segments> ? 4 : 1;  // Offsets that are read at once.
    for (std::size_t s = from.segment + threadIdx.x; s < to.segment; s += batch * blockDim.x) {
      std::size_t begin[batch];
      std::size_t end[batch];
      for (int k = 0; k < batch; ++k) {
        const std::size_t segment = min(s + k * blockDim.x, to.segment - 1);
        begin[k] = start_of(segment);
        end[k] = start_of(segment + 1);
      }
      for (int k = 0; k < batch && s + k * blockDim.x < to.segment; ++k)
        visit(s + k * blockDim.x, begin[k], end[k]);
    }
  }

 private:
  [[nodiscard]] __device__ std::size_t start_of(std::size_t segment) const {
    return start_of_segment(segments_, segment);
  }

  [[nodiscard]] __host__ __device__ std::size_t tile_steps() const {
    return shape_.threads * shape_.items_per_thread;
  }

  Segments segments_;
  std::size_t items_;
  tiling shape_;
  fault_word faults_;
  const path_point* starts_ = nullptr;
};

}  // namespace scanlab::detail::optimized
