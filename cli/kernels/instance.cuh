// Defines `instance`, for the three files that compile the program's kernels. There are so few
// because each one pays for CUB's headers.
#pragma once

#include <tuple>

#include "cli/solve/instance.hpp"

namespace scanlab::cli {

/// In the order of `method`.
using policies = std::tuple<cpu_policy, naive_policy, blelloch_policy, optimized_policy,
                            cub_lookback_policy, atomics_policy, cub_policy>;

template <class Call, method Method>
void instance<Call, Method>::launch(const Call& call, const gpu_setup& setup,
                                    const operands<memory::device>& data) {
  if constexpr (Method == method::cub) {
    if (setup.short_count) return call(detail::cub_counting<int>{}.with(*setup.pool), data);
  }
  const auto policy =
      std::tuple_element_t<static_cast<std::size_t>(Method), policies>{}.with(*setup.pool);
  call(setup.shape ? policy.with(*setup.shape) : policy, data);
}

}  // namespace scanlab::cli
