// Reduce-by-key by stock cub::DeviceReduce, which compares keys with == alone.
#pragma once

#include <cub/device/device_reduce.cuh>

#include <scanlab/core/interface/reduce_by_key.hpp>
#include "stock.cuh"

namespace scanlab::detail {

template <class Count, class Marks, class In, class Keys, class Out, class Op>
void reduce_runs(const cub_counting<Count>& policy,
                 segments<Marks, key_changes<equal_to, memory::device>> heads, In in,
                 run_output<Keys, Out> out, Op op) {
  using Acc = accumulator_of<In, Out>;
  if (in.empty()) return write_zero(policy.stream(), out.count);
  witness::require_worst_case(out.room, in.size());
  const auto count = witness::count_as<Count, item_t<In>>(in.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    return ::cub::DeviceReduce::ReduceByKey(scratch, bytes, witness::start_of(heads.marks),
                                            witness::start_of(out.keys), witness::items_as<Acc>(in),
                                            witness::start_of(out.totals), out.count,
                                            witness::stock<Acc>(op), count, policy.stream());
  });
}

}  // namespace scanlab::detail
