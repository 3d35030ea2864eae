// Describes compaction.
#pragma once

#include <array>
#include <scanlab/core/interface/compact.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

/// With one more array, for the rest, it is a partition.
struct compact_call {
  static constexpr std::string_view name = "compact";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"kept", role::output, holds::in}, count_array};
  using program_types = list_of<algebra_of<u32, nonzero>, algebra_of<word32, interval_test>,
                                algebra_of<word64, interval_test>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, kept, count] = with.as<typename A::in, typename A::in, std::size_t>(policy);
    const auto keep = with.function_as<typename A::keep>();
    if (with.arrays.size() == arrays.size()) return scanlab::compact(policy, in, kept, count, keep);
    const auto [rest] = with.as<typename A::in>(policy, arrays.size());
    scanlab::partition(policy, in, kept, rest, count, keep);
  }
};

using compact_calls = list_of<compact_call>;

}  // namespace scanlab::detail::described
