// Compares the counters of a right answer with a part's "at_most" and "at_least".
#pragma once

#include <string>
#include <vector>

#include "verify/grader/job.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

struct broken_limits {
  std::vector<std::string> counters;
  std::string text;  ///< A line for each.
};

/// The counted trial is held only to the limits on operations, and the others to the rest.
broken_limits limits_broken_by(const outcome& ran, const part& trial, std::uint32_t n);

}  // namespace scanlab::grader
