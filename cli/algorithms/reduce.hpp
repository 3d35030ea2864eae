// The calls of reduce and inner product: one or two columns in, one value out.
#pragma once

#include "cli/solve/fold.hpp"
#include "cli/solve/method.hpp"
#include "cli/solve/operands.hpp"
#include "core/interface/reduce.hpp"

namespace scanlab::cli {

struct reduce_call {
  using methods = usual_methods;

  fold chosen;

  void operator()(const auto& policy, const auto& data) const {
    with_fold<std::uint32_t, float>(
        policy, chosen, [&]<class T, class Op>(const typed_fold<T, Op>& typed) {
          if (typed.init) {
            scanlab::reduce(policy, in<T>(data), out<T>(data), typed.op, *typed.init);
          } else {
            scanlab::reduce(policy, in<T>(data), out<T>(data), typed.op);
          }
        });
  }
};

struct inner_product_call {
  using methods = usual_methods;

  fold chosen;

  void operator()(const auto& policy, const auto& data) const {
    with_fold<float>(policy, chosen, [&]<class T, class Op>(const typed_fold<T, Op>& typed) {
      const auto multiply = multiplication_beside(typed.op);
      if (typed.init) {
        scanlab::inner_product(policy, in<T>(data, 0), in<T>(data, 1), out<T>(data), typed.op,
                               multiply, *typed.init);
      } else {
        scanlab::inner_product(policy, in<T>(data, 0), in<T>(data, 1), out<T>(data), typed.op,
                               multiply);
      }
    });
  }

  static multiplies multiplication_beside(auto /*plain_operator*/) { return {}; }
  static chosen_operator multiplication_beside(chosen_operator op) {
    return {operation::product, op.type};
  }
};

}  // namespace scanlab::cli
