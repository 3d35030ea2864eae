// Describes reduce and inner product.
#pragma once

#include <array>
#include <scanlab/core/interface/reduce.hpp>
#include <string_view>
#include <type_traits>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct reduce_call {
  static constexpr std::string_view name = "reduce";
  static constexpr std::array arrays{array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = list_of<sums<u32, float>, any_fold<>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, out] = with.as<typename A::in, typename A::out>(policy);
    with.with_init<A>([&](const auto&... init) {
      scanlab::reduce(policy, in, out, with.function_as<typename A::op>(), init...);
    });
  }
};

/// Numbers are multiplied, and so are words. Other items have only the one operator.
template <class T, class Op>
auto multiplication_beside(Op op) {
  if constexpr (std::is_arithmetic_v<T>) {
    return multiplies{};
  } else if constexpr (std::is_same_v<Op, chosen_operator>) {
    return chosen_operator{operation::product, op.type};
  } else {
    return op;
  }
}

struct inner_product_call {
  static constexpr std::string_view name = "inner_product";
  static constexpr std::array arrays{array{"a", role::input, holds::in},
                                     array{"b", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = list_of<sums<float>, any_fold<>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [a, b, out] = with.as<typename A::in, typename A::in, typename A::out>(policy);
    const auto op = with.function_as<typename A::op>();
    with.with_init<A>([&](const auto&... init) {
      scanlab::inner_product(policy, a, b, out, op, multiplication_beside<typename A::in>(op),
                             init...);
    });
  }
};

using reduce_calls = list_of<reduce_call, inner_product_call>;

}  // namespace scanlab::detail::described
