// Describes the gathering of records.
#pragma once

#include <array>
#include <scanlab/core/interface/gather_records.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct gather_records_call {
  static constexpr std::string_view name = "gather_records";
  static constexpr std::array arrays{array{"keys", role::input, holds::text},
                                     array{"values", role::input, holds::text},
                                     array{"index", role::input, holds::record},
                                     array{"new_keys", role::output, holds::text},
                                     array{"new_values", role::output, holds::text},
                                     array{"new_index", role::output, holds::record}};
  using program_types = list_of<>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, index, new_keys, new_values, new_index] =
        with.as<char, char, record, char, char, record>(policy);
    scanlab::gather_records(policy, records(keys, values, index), new_keys, new_values, new_index);
  }
};

using gather_records_calls = list_of<gather_records_call>;

}  // namespace scanlab::detail::described
