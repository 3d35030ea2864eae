// Folding the items between the heads of a tile.
#pragma once

#include "../../core/interface/runs.hpp"
#include "../../core/segment_sum.cuh"
#include "block_scan.cuh"
#include "heads.cuh"

namespace scanlab::detail::optimized {

/// The two halves of what came before, which may be nothing.
template <class Heads, class T>
__device__ Heads heads_in(const maybe<segment_sum<Heads, T>>& before) {
  return before ? before->heads : 0;
}

template <class Heads, class T>
__device__ maybe<T> carry_of(const maybe<segment_sum<Heads, T>>& before) {
  return before ? maybe<T>(before->open) : maybe<T>();
}

/// What this thread's chunk passes on. Only the items from its last head on matter to that.
template <class T, class Op, class ItemAt>
__device__ slot<segment_sum<bool, T>> open_sum(const tile& tile, chunk_marks heads, ItemAt item,
                                               Op op, const maybe<T>& init) {
  if (tile.begin == tile.end) return {};
  const bool has_head = heads.count() > 0;
  const T open = fold(heads.last(), tile.end, op, item).value;
  return segment_sum<bool, T>{has_head, has_head ? join(op, init, open) : open};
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
template <class Keys, class Totals, class T>
__device__ void finish_runs(const run_output<Keys, Totals>& out, segment_sum<std::size_t, T> all,
                            fault_word faults) {
  if (all.heads <= out.room) out.totals[all.heads - 1] = convert_for<Totals>(all.open);
  *out.count = all.heads;
  faults.require_room(out.room, all.heads);
}

}  // namespace scanlab::detail::optimized
