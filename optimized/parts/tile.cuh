// A tile: the stretch of the input that one block holds in shared memory.
//
// Global memory wants neighbouring threads to touch neighbouring bytes; an operator that does not
// commute wants each thread to walk consecutive items. Shared memory reconciles them: the block
// copies the tile in and out together, and in between each thread walks its own chunk.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>

#include "../../core/accumulator.hpp"
#include "../../core/launch.cuh"
#include "tuning.hpp"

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
    threads = ceil_div(size, shape.items_per_thread);
    begin = min(static_cast<int>(threadIdx.x) * shape.items_per_thread, size);
    end = min(begin + shape.items_per_thread, size);
  }

  template <class T>
  [[nodiscard]] __device__ device_span<T> of(device_span<T> all) const {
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

/// A block for each tile, with shared memory for one array of each of `Arrays`.
template <class... Arrays>
grid block_per_tile(std::size_t count, tiling shape) {
  const std::size_t full = shape.threads * shape.items_per_thread;
  return {ceil_div(count, full), round_up(shape.threads, warp_size),
          (round_up(full * sizeof(Arrays), shared_memory::alignment) + ...)};
}

/// The widest access that a thread can make, and the fewest items that fill a whole number of them.
using vector = uint4;
template <class T>
constexpr int vector_items = sizeof(vector) / std::gcd(sizeof(vector), sizeof(T));

/// How many of the leading `items` can move as vectors to or from an array of T.
template <class T, class Item>
__device__ int vector_part(device_span<Item> items) {
  const bool aligned = reinterpret_cast<std::uintptr_t>(items.data()) % sizeof(vector) == 0;
  if (!std::is_same_v<T, std::remove_const_t<Item>> || !aligned) return 0;
  return items.size() / vector_items<T> * vector_items<T>;
}

/// Starts to copy `from` into shared memory. The copies bypass registers, so the whole tile is in
/// flight at once. Call `wait_for_loads` before reading the result.
template <class T, class In>
__device__ T* load(shared_memory& shared, device_span<const In> from) {
  const int size = from.size();
  const int wide = vector_part<T>(from);
  T* items = shared.take<T>(size);
  for (unsigned v = threadIdx.x; v < wide * sizeof(T) / sizeof(vector); v += blockDim.x) {
    __pipeline_memcpy_async(reinterpret_cast<vector*>(items) + v,
                            reinterpret_cast<const vector*>(from.data()) + v, sizeof(vector));
  }
  for (int i = wide + threadIdx.x; i < size; i += blockDim.x) items[i] = convert<T>(from[i]);
  return items;
}

__device__ inline void wait_for_loads() {
  __pipeline_commit();
  __pipeline_wait_prior(0);  // This thread's copies, before the barrier passes them on.
  __syncthreads();           // Every thread's copies, before any thread reads its chunk.
}

template <class T, class Out>
__device__ void store(const T* items, device_span<Out> to) {
  __syncthreads();  // Each thread's writes to its chunk, before other threads copy them out.
  const int size = to.size();
  const int wide = vector_part<T>(to);
  for (unsigned v = threadIdx.x; v < wide * sizeof(T) / sizeof(vector); v += blockDim.x) {
    reinterpret_cast<vector*>(to.data())[v] = reinterpret_cast<const vector*>(items)[v];
  }
  for (int i = wide + threadIdx.x; i < size; i += blockDim.x) to[i] = convert<Out>(items[i]);
}

/// Asks for `items` to be brought into the L2 cache, where there is an instruction for it.
template <class T>
__device__ void prefetch([[maybe_unused]] device_span<const T> items) {
#if __CUDA_ARCH__ >= 900
  const std::size_t address = reinterpret_cast<std::uintptr_t>(items.data());
  const std::size_t begin = round_up(address, sizeof(vector));
  const int bytes =
      static_cast<int>(address + items.size_bytes() - begin) & -static_cast<int>(sizeof(vector));
  if (bytes > 0)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin), "r"(bytes));
#endif
}

}  // namespace scanlab::detail::optimized
