// Describes top-k, whole and by rows.
#pragma once

#include <array>
#include <scanlab/core/interface/top_k.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct top_k_call {
  static constexpr std::string_view name = "top_k";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"places", role::output, holds::size},
                                     array{"best", role::output, holds::in}};
  using program_types = any_order<descending>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, places, best] = with.as<typename A::in, std::size_t, typename A::in>(policy);
    scanlab::top_k(policy, in, with.k, best, places, with.function_as<typename A::order>());
  }
};

struct top_k_by_rows_call : top_k_call {
  static constexpr std::string_view name = "top_k_by_rows";
  using program_types = without_peer<algebra_of<float, descending>, word_orders>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, places, best] = with.as<typename A::in, std::size_t, typename A::in>(policy);
    scanlab::top_k(policy, by_rows(with.width), in, with.k, best, places,
                   with.function_as<typename A::order>());
  }
};

using top_k_calls = list_of<top_k_call, top_k_by_rows_call>;

}  // namespace scanlab::detail::described
