// The arrays of one call: each algorithm's inputs, made to be hard for it, and its outputs.
#pragma once

#include <string>
#include <vector>

#include "candidate.hpp"
#include "inputs.hpp"

namespace scanlab::detail::kit {

struct input_array {
  std::string name;
  items values;
};

struct output_array {
  std::string name;
  const item_type* type;
};

enum class single_result { none, total, count };

struct problem {
  std::vector<input_array> in;
  /// Each has room for as many items as an input has. A count says how many of them matter.
  std::vector<output_array> out;
  single_result result = single_result::none;
};

/// The types that `pose` needs its inputs to make.
algebra algebra_for(const candidate& who);

problem pose(const candidate& who, inputs& make);

}  // namespace scanlab::detail::kit
