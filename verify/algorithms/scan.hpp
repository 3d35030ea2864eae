// Describes scan, forwards and backwards.
#pragma once

#include <array>
#include <scanlab/core/interface/scan.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

enum class direction : bool { forwards, backwards };

template <direction Way>
auto going(auto items) {
  if constexpr (Way == direction::backwards) {
    return reversed(items);
  } else {
    return items;
  }
}

template <class A, direction Way>
void scan_whole(const auto& policy, const call& with) {
  const auto arrays = with.as<typename A::in, typename A::out>(policy);
  const auto in = going<Way>(std::get<0>(arrays));
  const auto out = going<Way>(std::get<1>(arrays));
  const auto op = with.function_as<typename A::op>();
  with.with_init<A>([&](const auto&... init) {
    if constexpr (sizeof...(init) == 1) {
      if (with.exclusive) return scanlab::exclusive_scan(policy, in, out, op, init...);
    }
    scanlab::inclusive_scan(policy, in, out, op, init...);
  });
}

struct scan_call {
  static constexpr std::string_view name = "scan";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = list_of<sums<u32, u64, float>, any_fold<>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    scan_whole<A, direction::forwards>(policy, with);
  }
};

struct reverse_scan_call {
  static constexpr std::string_view name = "reverse_scan";
  static constexpr std::array arrays = scan_call::arrays;
  using program_types = timed_axis_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    scan_whole<A, direction::backwards>(policy, with);
  }
};

using scan_calls = list_of<scan_call, reverse_scan_call>;

}  // namespace scanlab::detail::described
