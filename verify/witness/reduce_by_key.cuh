// Reduce-by-key by stock cub::DeviceReduce, which compares keys with == alone.
#pragma once

#include <cub/device/device_reduce.cuh>

#include <scanlab/core/interface/reduce_by_key.hpp>
#include "stock.cuh"

namespace scanlab::detail {

template <class Count, class Key, class In, class Out, class Op>
void reduce_runs(const cub_counting<Count>& policy,
                 device_segments<Key, key_changes<equal_to, memory::device>> heads,
                 device_span<const In> in, device_runs<Key, Out> out, Op op) {
  using Acc = accumulator_t<In, Out>;
  if (in.empty()) return write_zero(policy.stream(), out.count);
  witness::require_worst_case(out.room, in.size());
  const auto count = witness::count_as<Count, In>(in.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    return ::cub::DeviceReduce::ReduceByKey(scratch, bytes, heads.marks.data(), out.keys,
                                            witness::items_as<Acc>(in), out.totals, out.count,
                                            witness::stock<Acc>(op), count, policy.stream());
  });
}

}  // namespace scanlab::detail
