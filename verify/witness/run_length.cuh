// Run-length encoding by stock cub::DeviceRunLengthEncode, which compares with == alone.
#pragma once

#include <cub/device/device_run_length_encode.cuh>

#include <scanlab/core/interface/run_length.hpp>
#include "stock.cuh"

namespace scanlab::detail {

template <class Count, class Marks, class Keys, class Lengths>
void run_length(const cub_counting<Count>& policy,
                segments<Marks, key_changes<equal_to, memory::device>> heads,
                run_output<Keys, Lengths> out) {
  if (heads.marks.empty()) return write_zero(policy.stream(), out.count);
  witness::require_worst_case(out.room, heads.marks.size());
  const auto count = witness::count_as<Count, item_t<Marks>>(heads.marks.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    return ::cub::DeviceRunLengthEncode::Encode(
        scratch, bytes, witness::start_of(heads.marks), witness::start_of(out.keys),
        witness::start_of(out.totals), out.count, count, policy.stream());
  });
}

}  // namespace scanlab::detail
