// The call of a scan: values in, values out.
#pragma once

#include "cli/solve/fold.hpp"
#include "cli/solve/method.hpp"
#include "cli/solve/operands.hpp"
#include "core/interface/scan.hpp"

namespace scanlab::cli {

struct scan_call {
  using methods = gpu_methods<method::naive, method::blelloch, method::optimized,
                              method::cub_lookback, method::cub>;

  fold chosen;
  bool exclusive = false;

  void operator()(const auto& policy, const auto& data) const {
    with_fold<std::uint32_t, std::uint64_t, float>(
        policy, chosen, [&]<class T, class Op>(const typed_fold<T, Op>& typed) {
          if (!typed.init) {
            scanlab::inclusive_scan(policy, in<T>(data), out<T>(data), typed.op);
          } else if (exclusive) {
            scanlab::exclusive_scan(policy, in<T>(data), out<T>(data), typed.op, *typed.init);
          } else {
            scanlab::inclusive_scan(policy, in<T>(data), out<T>(data), typed.op, *typed.init);
          }
        });
  }
};

}  // namespace scanlab::cli
