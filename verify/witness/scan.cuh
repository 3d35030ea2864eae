// Scan by stock cub::DeviceScan.
#pragma once

#include <cub/device/device_scan.cuh>

#include <scanlab/core/interface/scan.hpp>
#include "stock.cuh"

namespace scanlab::detail {

template <class Count, class In, class Out, class Op, class Acc>
void scan(const cub_counting<Count>& policy, In in, Out out, Op op, scan_mode<Acc> mode) {
  using stock_scan = ::cub::DeviceScan;
  const auto items = witness::items_as<Acc>(in);
  const auto results = witness::start_of(out);
  const auto stock = witness::stock<Acc>(op);
  const auto count = witness::count_as<Count, item_t<In>>(in.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    if (mode.exclusive) {
      return stock_scan::ExclusiveScan(scratch, bytes, items, results, stock, *mode.init, count,
                                       policy.stream());
    }
    if (mode.init) {
      return stock_scan::InclusiveScanInit(scratch, bytes, items, results, stock, *mode.init, count,
                                           policy.stream());
    }
    return stock_scan::InclusiveScan(scratch, bytes, items, results, stock, count, policy.stream());
  });
}

}  // namespace scanlab::detail
