// From sorted records to their groups, in any GPU tier: flag the boundaries, scan the flags to
// number the groups, and let each group's first and last record write its extent.
#pragma once

#include <cstddef>

#include "../interface/group.hpp"
#include "record_steps.cuh"

namespace scanlab::detail {

template <class Less>
__global__ void flag_boundaries_kernel(device_records sorted, std::size_t* flags, Less less) {
  const std::size_t i = grid_index();
  if (i < sorted.size()) flags[i] = i == 0 || less(sorted.key(i - 1), sorted.key(i)) ? 1 : 0;
}

/// numbers[i] is record i's group, counted from 1.
template <class Number>
__global__ void group_offsets_kernel(device_span<const Number> numbers,
                                     device_span<extent> groups) {
  const std::size_t i = grid_index();
  if (i >= numbers.size() || numbers[i] > groups.size()) return;
  if (i == 0 || numbers[i - 1] != numbers[i]) groups[numbers[i] - 1].offset = i;
}

template <class Number>
__global__ void group_sizes_kernel(device_span<const Number> numbers, device_span<extent> groups,
                                   std::size_t* count, fault_word faults) {
  const std::size_t i = grid_index();
  if (i >= numbers.size()) return;
  const std::size_t group = numbers[i] - 1;
  const bool is_last = i + 1 == numbers.size();
  if (group < groups.size() && (is_last || numbers[i + 1] != numbers[i])) {
    groups[group].size = i + 1 - groups[group].offset;
  }
  if (is_last) {
    *count = group + 1;
    faults.require_room(groups.size(), group + 1);
  }
}

template <class Tier, class Less>
void find_groups(const gpu_policy<Tier>& policy, device_records sorted, device_span<extent> groups,
                 std::size_t* count, Less less) {
  if (sorted.size() == 0) return write_zero(policy.stream(), count);
  const grid grid = thread_per_item(sorted.size());
  scratch scratch(policy);
  const device_span<std::size_t> numbers = scratch.take<std::size_t>(sorted.size());
  launch(policy.stream(), grid, flag_boundaries_kernel<Less>, sorted, numbers.data(), less);
  scanlab::inclusive_scan(policy, numbers, numbers);
  launch(policy.stream(), grid, group_offsets_kernel<std::size_t>, numbers, groups);
  launch(policy.stream(), grid, group_sizes_kernel<std::size_t>, numbers, groups, count,
         scratch.faults());
}

}  // namespace scanlab::detail
