// Describes the linear recurrence. It takes no operator, so it uses an algebra's types alone.
#pragma once

#include <array>
#include <scanlab/core/interface/recurrence.hpp>
#include <string_view>

#include "scan.hpp"

namespace scanlab::detail::described {

/// `a`, `b` and `x` are the call's last three arrays.
template <class A, direction Way = direction::forwards>
void follow_recurrence(const auto& policy, const auto& cut, const call& with) {
  const auto [a, b, x] =
      with.as<typename A::in, typename A::in, typename A::out>(policy, with.arrays.size() - 3);
  with.with_init<A>([&](const auto&... init) {
    scanlab::linear_recurrence(policy, cut, going<Way>(a), going<Way>(b), going<Way>(x), init...);
  });
}

/// By rows. The whole input is one row.
struct recurrence_call {
  static constexpr std::string_view name = "recurrence";
  static constexpr std::array arrays{array{"a", role::input, holds::in},
                                     array{"b", role::input, holds::in},
                                     array{"x", role::output, holds::out}};
  using program_types = any_number;

  template <class A>
  static void run(const auto& policy, const call& with) {
    follow_recurrence<A>(policy, by_rows(with.width), with);
  }
};

struct reverse_recurrence_call {
  static constexpr std::string_view name = "reverse_recurrence";
  static constexpr std::array arrays = recurrence_call::arrays;
  using program_types = any_number;

  template <class A>
  static void run(const auto& policy, const call& with) {
    follow_recurrence<A, direction::backwards>(policy, by_rows(with.width), with);
  }
};

using recurrence_calls = list_of<recurrence_call, reverse_recurrence_call>;

}  // namespace scanlab::detail::described
