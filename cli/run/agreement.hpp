// Judges the results that several methods gave for one problem.
//
// Integers, and floats that were only copied or picked, must be the same. Float sums and products
// may differ, as long as each is within its own method's error bound of a wider reference.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/algorithms/algorithm.hpp"

namespace scanlab::cli {

struct solution {
  method by;
  std::vector<column> outputs;
};

struct verdict {
  std::optional<std::string> disagreement;  ///< The first place at fault, with every value there.
  std::vector<std::string> warnings;
  bool rounded = false;         ///< Some floats differ, within their bounds.
  bool left_the_range = false;  ///< Some differ by more, as one order overflows or underflows.
};

/// There must be at least one solution. Throws input_error for an overflow that the audit forbids.
verdict judge(const problem& solved, const std::vector<solution>& solutions);

}  // namespace scanlab::cli
