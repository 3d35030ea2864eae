// The SCANLAB_PROPERTY_* variables, which steer a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "test_case.hpp"

namespace scanlab::detail::kit {

struct run_options {
  std::uint64_t seed = 0;
  int times = 1;  ///< Multiplies the number of random cases.
  std::optional<replay_token> replay;

  /// Read once. Throws std::invalid_argument.
  static const run_options& of_this_run();

  /// Each name in each group has cases of its own, whatever else is run.
  [[nodiscard]] std::uint64_t seed_for(std::uint64_t group, std::string_view name) const;
};

}  // namespace scanlab::detail::kit
