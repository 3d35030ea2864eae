// Describes the sort of records.
#pragma once

#include <array>
#include <scanlab/core/interface/sort_records.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct sort_records_call {
  static constexpr std::string_view name = "sort_records";
  static constexpr std::array arrays{
      array{"keys", role::input, holds::text}, array{"values", role::input, holds::text},
      array{"index", role::input, holds::record}, array{"sorted", role::output, holds::record}};
  using program_types = fixed_types<by_bytes>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, index, sorted] = with.as<char, char, record, record>(policy);
    scanlab::sort_records(policy, records(keys, values, index), sorted,
                          with.function_as<typename A::less>());
  }
};

using sort_records_calls = list_of<sort_records_call>;

}  // namespace scanlab::detail::described
