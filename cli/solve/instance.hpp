// The door between host code and the kernels.
//
// A *call* is a function object `call(policy, operands)` that invokes one algorithm, and names its
// `methods`. Host code sees only this declaration. cli/kernels/ compiles it for each pair.
#pragma once

#include <optional>

#include "cli/solve/method.hpp"
#include "cli/solve/operands.hpp"
#include "core/gpu_policy.hpp"

namespace scanlab::cli {

struct gpu_setup {
  scratch_pool* pool;
  std::optional<tiling> shape;
  bool short_count = false;  ///< The peer gets the number of items in 32 bits, not 64.
};

template <class Call, method Method>
struct instance {
  static void launch(const Call& call, const gpu_setup& setup,
                     const operands<memory::device>& data);
};

}  // namespace scanlab::cli
