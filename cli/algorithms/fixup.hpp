// The call of a segment fix-up: u32 rows and partials in, folded into the output.
#pragma once

#include <concepts>

#include "cli/solve/fold.hpp"
#include "cli/solve/method.hpp"
#include "cli/solve/operands.hpp"
#include "core/gpu_policy.hpp"
#include "core/interface/fixup.hpp"

namespace scanlab::cli {

struct fixup_call {
  using methods =
      gpu_methods<method::naive, method::optimized, method::cub_lookback, method::atomics>;

  fold chosen;

  void operator()(const auto& policy, const auto& data) const {
    with_fold<float>(policy, chosen, [&](const auto& typed) { fix_up(policy, data, typed); });
  }

  /// An atomic instruction has a type and an operator of its own, so words will not do.
  void operator()(const atomics_policy& policy, const auto& data) const {
    const auto use = [&](const auto& typed) { fix_up(policy, data, typed); };
    if (with_plain_sum<std::uint32_t, std::uint64_t, float, double>(chosen, use)) return;
    with_number_type(chosen.type, [&]<class T>(T /*type*/) {
      if constexpr (std::integral<T>) {
        if (chosen.op == operation::min) return use(typed_fold<T, minimum>(chosen, {}));
        if (chosen.op == operation::max) return use(typed_fold<T, maximum>(chosen, {}));
      }
      throw argument_error("--method atomics takes a sum, or the min or max of integers");
    });
  }

  template <class T, class Op>
  static void fix_up(const auto& policy, const auto& data, const typed_fold<T, Op>& typed) {
    segment_fixup(policy, in<std::uint32_t>(data, 0), in<T>(data, 1), out<T>(data), typed.op);
  }
};

}  // namespace scanlab::cli
