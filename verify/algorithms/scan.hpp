// Describes scan.
#pragma once

#include <array>
#include <scanlab/core/interface/scan.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct scan_call {
  static constexpr std::string_view name = "scan";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = list_of<sums<u32, u64, float>, any_fold<>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, out] = with.as<typename A::in, typename A::out>(policy);
    const auto op = with.function_as<typename A::op>();
    with.with_init<A>([&](const auto&... init) {
      if constexpr (sizeof...(init) == 1) {
        if (with.exclusive) return scanlab::exclusive_scan(policy, in, out, op, init...);
      }
      scanlab::inclusive_scan(policy, in, out, op, init...);
    });
  }
};

using scan_calls = list_of<scan_call>;

}  // namespace scanlab::detail::described
