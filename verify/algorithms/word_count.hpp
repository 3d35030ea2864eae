// Describes word count.
#pragma once

#include <array>
#include <scanlab/core/interface/word_count.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct word_count_call {
  static constexpr std::string_view name = "word_count";
  static constexpr std::array arrays{array{"text", role::input, holds::text},
                                     array{"count", role::output, holds::size}};
  using program_types = fixed_types<alphabet>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [text, count] = with.as<char, std::size_t>(policy);
    scanlab::word_count(policy, text, count, with.function_as<alphabet>());
  }
};

using word_count_calls = list_of<word_count_call>;

}  // namespace scanlab::detail::described
