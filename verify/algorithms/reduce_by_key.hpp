// Describes reduce-by-key.
#pragma once

#include <array>
#include <scanlab/core/interface/reduce_by_key.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct reduce_by_key_call {
  static constexpr std::string_view name = "reduce_by_key";
  static constexpr std::array arrays{array{"keys", role::input, holds::key},
                                     array{"values", role::input, holds::in},
                                     array{"out_keys", role::output, holds::key},
                                     array{"totals", role::output, holds::out}, count_array};
  using program_types = keyed_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, out_keys, totals, count] =
        with.as<typename A::key, typename A::in, typename A::key, typename A::out, std::size_t>(
            policy);
    scanlab::reduce_by_key(policy, keys, values, out_keys, totals, count,
                           with.function_as<typename A::op>());
  }
};

using reduce_by_key_calls = list_of<reduce_by_key_call>;

}  // namespace scanlab::detail::described
