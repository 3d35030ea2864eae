// Describes the grouping of pairs and of records.
#pragma once

#include <array>
#include <scanlab/core/interface/group.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct group_pairs_call {
  static constexpr std::string_view name = "group_pairs";
  static constexpr std::array arrays{array{"keys", role::input, holds::key},
                                     array{"values", role::input, holds::in},
                                     array{"sorted_keys", role::output, holds::key},
                                     array{"sorted_values", role::output, holds::in},
                                     array{"sizes", role::output, holds::out},
                                     count_array};
  using program_types = ordered_pairs;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, sorted_keys, sorted_values, sizes, count] =
        with.as<typename A::key, typename A::in, typename A::key, typename A::in, typename A::out,
                std::size_t>(policy);
    scanlab::group_pairs(policy, keys, values, sorted_keys, sorted_values, sizes, count,
                         with.function_as<typename A::order>());
  }
};

struct group_records_call {
  static constexpr std::string_view name = "group_records";
  static constexpr std::array arrays{
      array{"keys", role::input, holds::text},      array{"values", role::input, holds::text},
      array{"index", role::input, holds::record},   array{"sorted", role::output, holds::record},
      array{"groups", role::output, holds::extent}, count_array};
  using program_types = list_of<>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, index, sorted, groups, count] =
        with.as<char, char, record, record, extent, std::size_t>(policy);
    scanlab::group_records(policy, records(keys, values, index), sorted, groups, count,
                           with.function_as<typename A::less>());
  }
};

using group_calls = list_of<group_pairs_call, group_records_call>;

}  // namespace scanlab::detail::described
