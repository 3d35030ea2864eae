// Parses PTX in two steps, so that a launch pays only for the code that it can reach: first the
// module's outline, then each body or initial value when it is needed. All throw bad_module.
#pragma once

#include <string_view>
#include <vector>

#include "verify/emulator/ptx/syntax.hpp"

namespace scanlab::emulator::ptx {

module_outline parse_outline(std::string_view text);
function_body parse_body(excerpt body);
std::vector<initial_value> parse_initializer(excerpt initializer);

}  // namespace scanlab::emulator::ptx
