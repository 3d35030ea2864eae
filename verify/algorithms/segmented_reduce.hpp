// Describes segmented reduce.
#pragma once

#include <array>
#include <scanlab/core/interface/segmented_reduce.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

/// The input and the totals are the call's last two arrays.
template <class A, class Segments>
void total_segments(const auto& policy, const Segments& cut, const call& with) {
  using In = typename A::in;
  using Out = typename A::out;
  const auto [in, totals] = with.as<In, Out>(policy, with.arrays.size() - 2);
  with.with_init<A>([&](const auto&... init) {
    if constexpr (sizeof...(init) == 1 || !of_offsets<Segments> ||
                  has_identity<typename A::op, accumulator_t<In, Out>>) {
      scanlab::segmented_reduce(policy, cut, in, totals, with.function_as<typename A::op>(),
                                init...);
    } else {
      throw argument_error("a segment may be empty, so this operator needs an initial value");
    }
  });
}

struct reduce_by_rows_call {
  static constexpr std::string_view name = "reduce_by_rows";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"totals", role::output, holds::out}};
  using program_types = timed_axis_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    total_segments<A>(policy, by_rows(with.width), with);
  }
};

struct reduce_by_offsets_call {
  static constexpr std::string_view name = "reduce_by_offsets";
  static constexpr std::array arrays{array{"offsets", role::input, holds::key},
                                     array{"in", role::input, holds::in},
                                     array{"totals", role::output, holds::out}};
  using program_types = with_timed_peer<sums<float>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [offsets] = with.as<typename A::key>(policy);
    total_segments<A>(policy, by_offsets(offsets), with);
  }
};

using segmented_reduce_calls = list_of<reduce_by_rows_call, reduce_by_offsets_call>;

}  // namespace scanlab::detail::described
