// MapReduce on the optimized tier: the look-back scan places each phase's output, and the groups
// come from a merge sort on key prefixes and one more look-back.
//
// Counting stays a kernel of its own. Inside the look-back, one slow call of the job would hold up
// every later tile.
//
// Work: the sort's, and two calls of map for each item and of reduce for each group.
#pragma once

#include "../core/steps/mapreduce_steps.cuh"
#include "group.cuh"
#include "scan.cuh"

namespace scanlab::detail {

template <on_optimized_kernels Tier, class Item, class Job, class Less>
record_arrays<device_array> run_job(const gpu_policy<Tier>& policy, device_span<const Item> items,
                                    Job job, Less less) {
  // Map.
  auto mapped = emit_all(policy, items.size(), map_task<Job, Item>{job, items.data()});

  // Group.
  scratch scratch(policy);
  const device_span<extent> groups = scratch.take<extent>(mapped.index.size());
  const device_span<std::size_t> count = scratch.take<std::size_t>(1);
  scanlab::group_records(policy, mapped.records(), mapped.index, groups, count, less);

  // Reduce.
  return emit_all(policy, read_back(policy.stream(), count.data()),
                  reduce_task<Job, memory::device>{job, mapped.records(), groups.data()});
}

}  // namespace scanlab::detail
