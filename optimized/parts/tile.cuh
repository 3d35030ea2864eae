// A tile: the stretch of the input that one block holds in shared memory.
//
// Global memory wants neighbouring threads to touch neighbouring bytes; an operator that does not
// commute wants each thread to walk consecutive items. Shared memory reconciles them: the block
// copies the tile in and out together, and in between each thread walks its own chunk.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../core/accumulator.hpp"
#include "../../core/launch.cuh"
#include "tuning.hpp"
#include "vectors.cuh"

namespace scanlab::detail::optimized {

struct tile {
  std::size_t index;
  std::size_t first;  ///< Its place in the input.
  int size;           ///< Short for the last tile.
  int threads;        ///< How many of the block's threads have a chunk.
  int begin;          ///< This thread's chunk, which may be empty, is [begin, end).
  int end;
  bool is_last;

  __device__ tile(std::size_t number, std::size_t count, tiling shape) : index(number) {
    const int full = shape.threads * shape.items_per_thread;
    first = index * full;
    is_last = count - first <= static_cast<std::size_t>(full);
    size = is_last ? static_cast<int>(count - first) : full;
    threads = is_last ? ceil_div(size, shape.items_per_thread) : shape.threads;
    begin = min(static_cast<int>(threadIdx.x) * shape.items_per_thread, size);
    end = min(begin + shape.items_per_thread, size);
  }

  template <class Range>
  [[nodiscard]] __device__ Range of(const Range& all) const {
    return all.subspan(first, size);
  }
};

/// Hands out the block's dynamic shared memory, one array after another.
class shared_memory {
 public:
  static constexpr int alignment = 256;

  template <class T>
  __device__ T* take(int count) {
    extern __shared__ __align__(alignment) unsigned char tile_memory[];
    T* items = reinterpret_cast<T*>(tile_memory + used_);
    used_ += round_up<int>(count * sizeof(T), alignment);
    return items;
  }

 private:
  int used_ = 0;
};

/// The shared memory that a tile of `items` needs for an array of T, or none for `void`. `load` may
/// start the array up to a vector late.
template <class T>
std::size_t array_bytes(std::size_t items) {
  if constexpr (std::is_void_v<T>) {
    return 0;
  } else {
    return round_up((items + (packs_vectors<T> ? vector_items<T> - 1 : 0)) * sizeof(T),
                    shared_memory::alignment);
  }
}

/// A block for each tile, with shared memory for one array of each of `Arrays`.
template <class... Arrays>
grid block_per_tile(std::size_t count, tiling shape) {
  const std::size_t full = shape.threads * shape.items_per_thread;
  return {ceil_div(count, full), round_up(shape.threads, warp_size),
          (array_bytes<Arrays>(full) + ...)};
}

/// What a scan's tile holds: accumulators, unless the items and the results are of one narrower
/// type, such as half. Then twice as many fit, and they still move as vectors.
template <class In, class Out, class Acc>
using tile_item_t = std::conditional_t<takes<Out, item_t<In>> && numeric<item_t<Out>> &&
                                           in_memory<Out> && sizeof(item_t<In>) < sizeof(Acc),
                                       item_t<In>, Acc>;

/// Starts to copy `from` into shared memory. The copies bypass registers, so the whole tile is in
/// flight at once. Call `wait_for_loads` before reading the result.
template <class T, class In>
__device__ T* load(shared_memory& shared, const In& from) {
  const int size = from.size();
  const vector_part<T, In> wide(from);
  // Start the array so that its vectors begin at the same item as those of `from`.
  const int late = wide.before > 0 ? vector_items<T> - wide.before : 0;
  T* items = shared.take<T>(late + size) + late;
  auto* vectors = reinterpret_cast<vector*>(items + wide.before);
  for (int v = threadIdx.x; v < wide.vectors(); v += blockDim.x) {
    __pipeline_memcpy_async(vectors + v, &wide[v], sizeof(vector));
  }
  for (int k = threadIdx.x; k < size - wide.items; k += blockDim.x) {
    items[wide.single(k)] = convert<T>(from[wide.single(k)]);
  }
  if constexpr (runs_backwards<In>) {
    __pipeline_commit();
    __pipeline_wait_prior(0);  // This thread's copies, before it turns those same vectors round.
    for (int v = threadIdx.x; v < wide.vectors(); v += blockDim.x) {
      vectors[v] = wide.in_order(vectors[v]);
    }
  }
  return items;
}

__device__ inline void wait_for_loads() {
  __pipeline_commit();
  __pipeline_wait_prior(0);  // This thread's copies, before the barrier passes them on.
  __syncthreads();           // Every thread's copies, before any thread reads its chunk.
}

/// Called by the whole block, and has a barrier.
template <class T, class Out>
__device__ void store(const T* items, const Out& to) {
  __syncthreads();  // Each thread's writes to its chunk, before other threads copy them out.
  const int size = to.size();
  vector_part<T, Out> wide(to);
  const auto* vectors = reinterpret_cast<const vector*>(items + wide.before);
  if (reinterpret_cast<std::uintptr_t>(vectors) % sizeof(vector) != 0) wide = {};
  for (int v = threadIdx.x; v < wide.vectors(); v += blockDim.x)
    wide[v] = wide.in_order(vectors[v]);
  for (int k = threadIdx.x; k < size - wide.items; k += blockDim.x) {
    to[wide.single(k)] = convert_for<Out>(items[wide.single(k)]);
  }
}

/// Asks for the tile's part of a range. heads.cuh has the same for segments.
template <class Range>
  requires has_view<Range>
__device__ void prefetch(const tile& tile, const Range& all) {
  prefetch(tile.of(all));
}

}  // namespace scanlab::detail::optimized
