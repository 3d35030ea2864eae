// The call of a segmented scan: keys and values in, values out.
#pragma once

#include "cli/solve/fold.hpp"
#include "cli/solve/method.hpp"
#include "cli/solve/operands.hpp"
#include "core/interface/segmented_scan.hpp"

namespace scanlab::cli {

struct segmented_scan_call {
  using methods = usual_methods;

  fold chosen;
  bool exclusive = false;

  void operator()(const auto& policy, const auto& data) const {
    with_keyed_fold<std::uint32_t, float>(
        policy, data.inputs[0].type, chosen,
        [&]<class Key, class T, class Op>(Key /*type*/, const typed_fold<T, Op>& typed) {
          const auto heads = by_keys(in<Key>(data, 0));
          const auto values = in<T>(data, 1);
          if (!typed.init) {
            inclusive_segmented_scan(policy, heads, values, out<T>(data), typed.op);
          } else if (exclusive) {
            exclusive_segmented_scan(policy, heads, values, out<T>(data), typed.op, *typed.init);
          } else {
            inclusive_segmented_scan(policy, heads, values, out<T>(data), typed.op, *typed.init);
          }
        });
  }
};

}  // namespace scanlab::cli
