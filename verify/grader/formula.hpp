// The two small languages of a manifest: formulas in n, and calls as CUDA spells them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace scanlab::grader {

/// Names, each with its formula. One may use another.
using definitions = std::map<std::string, std::string, std::less<>>;

/// Whole numbers, names, + - * / and brackets, ceil_div(a, b), min(a, b), max(a, b) and
/// power_of_two(a). Throws input_error, also if the result is negative or no int.
std::uint32_t evaluate(std::string_view formula, const definitions& names, std::uint32_t n);

/// `kernel<<<grid, block>>>(arguments)`, or for host code `[result =] function(arguments)`.
struct call {
  std::string result;
  std::string function;
  std::vector<std::string> shape;  ///< The grid and the block; empty for host code.
  std::vector<std::string> arguments;
};

/// Throws input_error.
call parse_call(std::string_view text);

/// Whether this is a C++ name, perhaps in a namespace.
bool is_name(std::string_view text);

}  // namespace scanlab::grader
