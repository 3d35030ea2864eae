// Segmented scan by stock cub::DeviceScan's by-key calls. Flags go through them as keys.
#pragma once

#include <cub/device/device_scan.cuh>

#include <scanlab/core/interface/segmented_scan.hpp>
#include "stock.cuh"

namespace scanlab::detail {

template <class Count, class Mark, class IsHead, class In, class Out, class Op, class Acc>
void segmented_scan(const cub_counting<Count>& policy, device_segments<Mark, IsHead> heads,
                    device_span<const In> in, device_span<Out> out, Op op, scan_mode<Acc> mode) {
  if (mode.init && !mode.exclusive) {
    throw unavailable_error("CUB's inclusive scan by key takes no initial value");
  }
  const auto items = witness::items_as<Acc>(in);
  const auto stock = witness::stock<Acc>(op);
  const witness::same_segment<IsHead> same{heads.is_head};
  const auto count = witness::count_as<Count, In>(in.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    if (mode.exclusive) {
      return ::cub::DeviceScan::ExclusiveScanByKey(scratch, bytes, heads.marks.data(), items,
                                                   out.data(), stock, *mode.init, count, same,
                                                   policy.stream());
    }
    return ::cub::DeviceScan::InclusiveScanByKey(scratch, bytes, heads.marks.data(), items,
                                                 out.data(), stock, count, same, policy.stream());
  });
}

}  // namespace scanlab::detail
