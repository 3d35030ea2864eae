// The call of reduce-by-key: keys and values in, the first key and the total of each run out.
#pragma once

#include "cli/solve/fold.hpp"
#include "cli/solve/method.hpp"
#include "cli/solve/operands.hpp"
#include "core/interface/reduce_by_key.hpp"

namespace scanlab::cli {

struct reduce_by_key_call {
  using methods = usual_methods;

  fold chosen;

  void operator()(const auto& policy, const auto& data) const {
    with_keyed_fold<std::uint32_t, float>(
        policy, data.inputs[0].type, chosen,
        [&]<class Key, class T, class Op>(Key /*type*/, const typed_fold<T, Op>& typed) {
          scanlab::reduce_by_key(policy, in<Key>(data, 0), in<T>(data, 1), out<Key>(data, 0),
                                 out<T>(data, 1), data.count, typed.op);
        });
  }
};

}  // namespace scanlab::cli
