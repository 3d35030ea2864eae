// Describes the sorts of keys and of pairs, whole and by rows.
#pragma once

#include <array>
#include <scanlab/core/interface/sort.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct sort_keys_call {
  static constexpr std::string_view name = "sort_keys";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::in}};
  using program_types = any_order<ascending>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, out] = with.as<typename A::in, typename A::in>(policy);
    scanlab::sort_keys(policy, in, out, with.function_as<typename A::order>());
  }
};

struct sort_pairs_call {
  static constexpr std::string_view name = "sort_pairs";
  static constexpr std::array arrays{
      array{"keys", role::input, holds::key}, array{"values", role::input, holds::in},
      array{"out_keys", role::output, holds::key}, array{"out_values", role::output, holds::in}};
  using program_types = ordered_pairs;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, out_keys, out_values] =
        with.as<typename A::key, typename A::in, typename A::key, typename A::in>(policy);
    scanlab::sort_pairs(policy, keys, values, out_keys, out_values,
                        with.function_as<typename A::order>());
  }
};

struct sort_keys_by_rows_call : sort_keys_call {
  static constexpr std::string_view name = "sort_keys_by_rows";
  using program_types = without_peer<word_orders>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, out] = with.as<typename A::in, typename A::in>(policy);
    scanlab::sort_keys(policy, by_rows(with.width), in, out, with.function_as<typename A::order>());
  }
};

/// Of pairs.
struct sort_by_rows_call : sort_pairs_call {
  static constexpr std::string_view name = "sort_by_rows";
  using program_types = list_of<with_timed_peer<algebra_of<u32, ascending, u32>>,
                                without_peer<algebra_of<u32, ascending, float>>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, out_keys, out_values] =
        with.as<typename A::key, typename A::in, typename A::key, typename A::in>(policy);
    scanlab::sort_pairs(policy, by_rows(with.width), keys, values, out_keys, out_values,
                        with.function_as<typename A::order>());
  }
};

using sort_calls =
    list_of<sort_keys_call, sort_pairs_call, sort_keys_by_rows_call, sort_by_rows_call>;

}  // namespace scanlab::detail::described
