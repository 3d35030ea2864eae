// Run-length encoding by stock cub::DeviceRunLengthEncode, which compares with == alone.
#pragma once

#include <cub/device/device_run_length_encode.cuh>

#include <scanlab/core/interface/run_length.hpp>
#include "stock.cuh"

namespace scanlab::detail {

template <class Count, class Key, class Length>
void run_length(const cub_counting<Count>& policy,
                device_segments<Key, key_changes<equal_to, memory::device>> heads,
                device_runs<Key, Length> out) {
  if (heads.marks.empty()) return write_zero(policy.stream(), out.count);
  witness::require_worst_case(out.room, heads.marks.size());
  const auto count = witness::count_as<Count, Key>(heads.marks.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    return ::cub::DeviceRunLengthEncode::Encode(scratch, bytes, heads.marks.data(), out.keys,
                                                out.totals, out.count, count, policy.stream());
  });
}

}  // namespace scanlab::detail
