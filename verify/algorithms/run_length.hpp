// Describes run-length encoding.
#pragma once

#include <array>
#include <scanlab/core/interface/run_length.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct run_length_call {
  static constexpr std::string_view name = "run_length";
  static constexpr std::array arrays{array{"in", role::input, holds::key},
                                     array{"values", role::output, holds::key},
                                     array{"lengths", role::output, holds::out}, count_array};
  using program_types = list_of<algebra_of<u32, equal_to, u32>, algebra_of<u64, equal_to, u64>,
                                algebra_of<u64, equal_to, double>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, values, lengths, count] =
        with.as<typename A::key, typename A::key, typename A::out, std::size_t>(policy);
    scanlab::run_length_encode(policy, in, values, lengths, count,
                               with.function_as<typename A::equal>());
  }
};

using run_length_calls = list_of<run_length_call>;

}  // namespace scanlab::detail::described
