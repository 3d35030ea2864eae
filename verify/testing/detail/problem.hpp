// The arguments of one call: inputs that are made to be hard for the algorithm, and room for
// results.
#pragma once

#include <optional>
#include <vector>

#include "candidate.hpp"
#include "cases.hpp"
#include "test_case.hpp"

namespace scanlab::detail::kit {

struct problem {
  case_sizes sizes;
  /// One for each parameter. That of an output only gives its type and its length.
  std::vector<items> arguments = {};
  std::optional<items> start = {};  ///< As an accumulator.
};

/// What the candidate's cases must have, besides a length.
case_needs needs_of(const candidate& who);

/// Describes the inputs in `notes`.
problem pose(const candidate& who, const testing::options& limits, const test_case& recipe,
             std::string& notes);

/// As the reference takes it: the items to fold are accumulators.
problem widened(const candidate& who, problem posed);

}  // namespace scanlab::detail::kit
