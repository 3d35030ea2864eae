// Describes segment fix-up.
#pragma once

#include <array>
#include <scanlab/core/interface/fixup.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

/// An atomic instruction has a type and an operator of its own, so words will not do.
template <class... T>
using extremes = list_of<algebra_of<T, minimum>..., algebra_of<T, maximum>...>;
using atomic_folds =
    list_of<sums<u32, u64, double>, extremes<std::int32_t, std::int64_t, u32, u64>>;

struct fixup_call {
  static constexpr std::string_view name = "fixup";
  static constexpr std::array arrays{array{"rows", role::input, holds::key},
                                     array{"partials", role::input, holds::in},
                                     array{"y", role::in_out, holds::out}};
  using program_types = list_of<sums<float>, any_fold<>, only_in<atomic_folds, method::atomics>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [rows, partials, y] =
        with.as<typename A::key, typename A::in, typename A::out>(policy);
    scanlab::segment_fixup(policy, rows, partials, y, with.function_as<typename A::op>());
  }
};

using fixup_calls = list_of<fixup_call>;

}  // namespace scanlab::detail::described
