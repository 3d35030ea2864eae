// The two small languages of a manifest: formulas in n, and calls as CUDA spells them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "verify/grader/items.hpp"

namespace scanlab::grader {

/// Names, each with its formula. One may use another.
using definitions = std::map<std::string, std::string, std::less<>>;

/// As in C++, 7 / 2 is 3, and 7.0 / 2 is a fraction.
struct formula_value {
  any_number value = 0;
  bool is_fraction = false;
};

/// docs/manifest.md has the signs and functions. Throws input_error.
formula_value evaluate_number(std::string_view formula, const definitions& names, std::uint32_t n);

/// The same, rounded down. Throws input_error also if the result is negative or no int.
std::uint32_t evaluate(std::string_view formula, const definitions& names, std::uint32_t n);

/// `kernel<<<grid, block[, bytes]>>>(arguments)`, or for host code `[result =]
/// function(arguments)`.
struct call {
  std::string result;
  std::string function;
  std::vector<std::string> shape;  ///< What stands in <<< >>>; empty for host code.
  std::vector<std::string> arguments;
};

/// Throws input_error.
call parse_call(std::string_view text);

/// Whether this is a C++ name, perhaps in a namespace.
bool is_name(std::string_view text);

}  // namespace scanlab::grader
