// Compaction and stable partition in three steps: flag the kept items, scan the flags to number
// them, and scatter each item to its number.
//
// Work O(n log tile), depth O(log n).
#pragma once

#include "../core/interface/compact.hpp"
#include "scan.cuh"

namespace scanlab::detail {
namespace naive {

/// Also copies the items: in place, the scatter would overwrite some that are still unread.
template <class In, class T, class Keep>
__global__ void flag_kept_kernel(In in, T* items, std::size_t* flags, Keep keep) {
  const std::size_t i = grid_index();
  if (i >= in.size()) return;
  const T item = in[i];
  items[i] = item;
  flags[i] = keep(item) ? 1 : 0;
}

/// ranks[i] is the number of kept items up to and including item i.
template <class T, class Kept, class Rest>
__global__ void scatter_kept_kernel(device_span<const T> items, const std::size_t* ranks, Kept kept,
                                    Rest rest, bool wants_rest, std::size_t* count,
                                    fault_word faults) {
  const std::size_t i = grid_index();
  if (i >= items.size()) return;
  const std::size_t before = i == 0 ? 0 : ranks[i - 1];
  if (ranks[i] > before) {
    if (before < kept.size()) kept[before] = items[i];
  } else if (i - before < rest.size()) {
    rest[i - before] = items[i];
  }
  if (i == items.size() - 1) {
    *count = ranks[i];
    faults.require_room(kept.size(), ranks[i]);
    if (wants_rest) faults.require_room(rest.size(), items.size() - ranks[i]);
  }
}

}  // namespace naive

template <class In, class Kept, class Rest, class Keep>
void split(const naive_policy& policy, In in, Kept kept, Rest rest, bool wants_rest,
           std::size_t* count, Keep keep) {
  using namespace naive;
  using T = item_t<In>;
  if (in.empty()) return write_zero(policy.stream(), count);
  const grid grid = thread_per_item(in.size());
  scratch scratch(policy);
  const device_span<T> items = scratch.take<T>(in.size());
  const device_span<std::size_t> ranks = scratch.take<std::size_t>(in.size());
  launch(policy.stream(), grid, flag_kept_kernel<In, T, Keep>, in, items.data(), ranks.data(),
         keep);
  scanlab::inclusive_scan(policy, ranks, ranks);
  launch(policy.stream(), grid, scatter_kept_kernel<T, Kept, Rest>, items, ranks.data(), kept, rest,
         wants_rest, count, scratch.faults());
}

}  // namespace scanlab::detail
