// Segments within a tile: finding their heads, and folding the items between them.
#pragma once

#include "../../core/interface/runs.hpp"
#include "../../core/interface/segments.hpp"
#include "../../core/segment_sum.cuh"
#include "block_scan.cuh"
#include "marks.cuh"

namespace scanlab::detail::optimized {

/// A tile's flags or keys in shared memory, and the one before the tile, which decides whether the
/// tile's first item is a head.
template <class Mark, class IsHead>
class tile_segments {
 public:
  /// Starts the loads. Call `wait_for_loads` before anything else.
  __device__ tile_segments(shared_memory& shared, const tile& tile,
                           device_segments<Mark, IsHead> all)
      : marks_(load<Mark>(shared, tile.of(all.marks))), is_head_(all.is_head) {
    // The input's first item has none before it, and stands in for it.
    if (threadIdx.x == 0) before_tile_ = all.marks[tile.first > 0 ? tile.first - 1 : 0];
  }

  __device__ const Mark& operator[](int i) const { return marks_[i]; }

  /// The mark of the item before place i, which is in this thread's chunk.
  [[nodiscard]] __device__ Mark before(int i) const {
    return i > 0 ? marks_[i - 1] : before_tile_.value;
  }

  [[nodiscard]] __device__ chunk_marks heads(const tile& tile) {
    return heads(tile, [](const Mark& /*before*/, const Mark& /*mark*/) {});
  }

  /// The same, and shows `inspect` each mark and the one before it while they are in registers.
  template <class Inspect>
  [[nodiscard]] __device__ chunk_marks heads(const tile& tile, Inspect inspect) {
    slot<Mark> previous;
    if (tile.begin < tile.end) previous = before(tile.begin);
    chunk_marks heads(tile, [&](int i) {
      const bool head = is_head_(previous.value, marks_[i]);
      inspect(previous.value, marks_[i]);
      previous = marks_[i];
      return head;
    });
    if (tile.index == 0 && threadIdx.x == 0) heads.mark_first();
    return heads;
  }

 private:
  const Mark* marks_;
  IsHead is_head_;
  slot<Mark> before_tile_;  ///< Thread 0 alone has it.
};

/// The two halves of what came before, which may be nothing.
template <class Heads, class T>
__device__ Heads heads_in(const maybe<segment_sum<Heads, T>>& before) {
  return before ? before->heads : 0;
}

template <class Heads, class T>
__device__ maybe<T> carry_of(const maybe<segment_sum<Heads, T>>& before) {
  return before ? maybe<T>(before->open) : maybe<T>();
}

/// Walks this thread's chunk. Each head's item gives way to the total of the run that ends before
/// it, and the result is what the chunk passes on.
template <class T, class Op>
__device__ slot<segment_sum<int, T>> close_runs(const tile& tile, chunk_marks heads, T* items,
                                                Op op) {
  if (tile.begin == tile.end) return {};
  T open = items[tile.begin];
  heads.walk(tile.begin + 1, [&](int i, bool head) {
    const T item = items[i];
    if (head) {
      items[i] = open;
      open = item;
    } else {
      open = op(open, item);
    }
  });
  return segment_sum<int, T>{heads.count(), open};
}

/// The run that ends at a chunk's first head began in earlier chunks. `carry` is their part of it.
template <class T, class Op>
__device__ void complete_first_run(const tile& tile, chunk_marks heads, T* items, Op op,
                                   const maybe<T>& carry) {
  if (heads.count() == 0 || !carry) return;
  const int i = heads.first();
  items[i] = i == tile.begin ? *carry : join(op, carry, items[i]);
}

/// No head follows the last run, so the last tile writes its total, and the number of runs.
template <class Key, class Out, class T>
__device__ void finish_runs(device_runs<Key, Out> out, segment_sum<std::size_t, T> all,
                            fault_word faults) {
  if (all.heads <= out.room) out.totals[all.heads - 1] = convert<Out>(all.open);
  *out.count = all.heads;
  faults.require_room(out.room, all.heads);
}

}  // namespace scanlab::detail::optimized
