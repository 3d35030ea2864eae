// Guarded memory in which an instance can be called, with the checkers watching.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tests/properties/kit/instance.hpp"
#include "tests/properties/kit/subject.hpp"
#include "verify/testing/detail/guarded_memory.hpp"

namespace scanlab::testing {

/// Who makes a call, and how. A policy makes one, for sums of ints.
struct runner {
  method tier;
  const detail::kit::algebra* algebra = &algebra_named(i32_sum::name);
  policy_settings settings;  ///< With no pool, each call gets a new one.
  schedule order;
  std::uint64_t skew = 0;  ///< See `test_case`.
  bool as_graph = false;

  runner(cpu_policy /*policy*/) : tier(method::cpu) {}
  template <class Tier>
  runner(const gpu_policy<Tier>& policy)
      : tier(method_of<gpu_policy<Tier>>()), settings{.shape = policy.chosen_tiling()} {}

  [[nodiscard]] runner over(std::string_view name) const {
    runner other = *this;
    other.algebra = &algebra_named(name);
    return other;
  }
};

/// The message of a call's `data_error`, or empty if it had none.
using fault_message = std::string;

class workspace : public guarded_memory {
 public:
  explicit workspace(const runner& who)
      : guarded_memory({who.tier == method::cpu ? memory::host : memory::device, who.skew}),
        who_(who) {}

  /// Makes the call and waits for it. Throws `violation` if it wrote to an input or a guard zone,
  /// or if the emulator has any finding.
  fault_message run(std::string_view algorithm, const call& with);

 private:
  runner who_;
};

}  // namespace scanlab::testing
