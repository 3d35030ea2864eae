// Group in three steps after the sort: flag each item that starts a group, scan the flags to number
// the groups, and scatter where each begins. A group ends where the next begins.
//
//   sorted    a  a  b  b  b  c
//   flags     1  0  1  0  0  1
//   numbers   1  1  2  2  2  3
//   begins    0  2  5
//
// Work O(n log tile) after the sort, depth O(log n).
#pragma once

#include "../core/interface/group.hpp"
#include "scan.cuh"
#include "sort.cuh"
#include "sort_records.cuh"

namespace scanlab::detail {
namespace naive {

template <class Sorted>
__global__ void flag_groups_kernel(Sorted sorted, std::size_t* flags) {
  const std::size_t i = grid_index();
  if (i < sorted.size()) flags[i] = i == 0 || sorted.starts_group(i) ? 1 : 0;
}

template <class Number>
__global__ void scatter_begins_kernel(device_span<const Number> numbers, std::size_t* begins) {
  const std::size_t i = grid_index();
  if (i < numbers.size() && (i == 0 || numbers[i - 1] != numbers[i])) begins[numbers[i] - 1] = i;
}

/// A thread for each group.
template <class Groups>
__global__ void scatter_groups_kernel(device_span<const std::size_t> numbers,
                                      const std::size_t* begins, Groups groups, std::size_t* count,
                                      fault_word faults) {
  const std::size_t group = grid_index();
  const std::size_t found = numbers[numbers.size() - 1];
  if (group < found && group < groups.size()) {
    const std::size_t end = group + 1 < found ? begins[group + 1] : numbers.size();
    groups[group] = group_from<Groups>(begins[group], end);
  }
  if (group == 0) {
    *count = found;
    faults.require_room(groups.size(), found);
  }
}

}  // namespace naive

template <class Sorted, class Groups>
void find_groups(const naive_policy& policy, Sorted sorted, Groups groups, std::size_t* count) {
  using namespace naive;
  if (sorted.size() == 0) return write_zero(policy.stream(), count);
  const grid grid = thread_per_item(sorted.size());
  scratch scratch(policy);
  const device_span<std::size_t> numbers = scratch.take<std::size_t>(sorted.size());
  const device_span<std::size_t> begins = scratch.take<std::size_t>(sorted.size());
  launch(policy.stream(), grid, flag_groups_kernel<Sorted>, sorted, numbers.data());
  scanlab::inclusive_scan(policy, numbers, numbers);
  launch(policy.stream(), grid, scatter_begins_kernel<std::size_t>, numbers, begins.data());
  launch(policy.stream(), grid, scatter_groups_kernel<Groups>, numbers, begins.data(), groups,
         count, scratch.faults());
}

}  // namespace scanlab::detail
