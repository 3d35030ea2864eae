// An instance is one algorithm, compiled for one method and one algebra, behind a function pointer.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "call.hpp"
#include "methods.hpp"

namespace scanlab::detail::described {

/// All that a GPU policy carries besides its tier.
struct policy_settings {
  cudaStream_t stream = nullptr;
  scratch_pool* pool = nullptr;
  std::optional<tiling> shape = {};
  bool short_count = false;  ///< The peer gets the number of items in 32 bits, not 64.

  template <class Policy>
  [[nodiscard]] Policy make() const {
    Policy policy{};
    if constexpr (Policy::where == memory::device) {
      policy = policy.on(stream).with(*pool);
      if (shape) policy = policy.with(*shape);
    }
    return policy;
  }
};

struct instance {
  std::string_view algorithm;
  method by;
  std::string algebra;
  void (*run)(const policy_settings& settings, const call& with);
};

template <class Description, class Algebra, class Policy>
void run_instance(const policy_settings& settings, const call& with) {
  Description::template run<Algebra>(settings.make<Policy>(), with);
}

}  // namespace scanlab::detail::described
