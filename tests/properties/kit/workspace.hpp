// Guarded memory in which an instance can be called.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tests/properties/kit/instance.hpp"
#include "verify/testing/detail/guarded_memory.hpp"

namespace scanlab::testing {

/// Who makes a call, and how.
struct runner {
  method tier;
  const detail::kit::algebra* algebra;
  policy_settings settings;
  std::uint64_t skew = 0;  ///< See `test_case`.
  bool as_graph = false;
};

class workspace : public guarded_memory {
 public:
  explicit workspace(const runner& who)
      : guarded_memory({who.tier == method::cpu ? memory::host : memory::device, who.skew}),
        who_(who) {}

  /// Makes the call and waits for it. Returns the message of its `data_error`, or an empty string.
  /// Throws `violation` if it wrote to an input or a guard zone.
  [[nodiscard]] std::string run_for_fault(std::string_view algorithm, const call& with);

  /// The same, for a call that must not fault.
  void run(std::string_view algorithm, const call& with);

 private:
  void launch_graph_twice(const instance& target, const call& with);

  runner who_;
};

}  // namespace scanlab::testing
