// The rules that a module's outline and a function's body share.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/ptx/syntax.hpp"

namespace scanlab::emulator::ptx {

std::uint64_t parse_integer(lexer& input);
operand parse_operand(lexer& input);

/// `.space .qualifiers name[size]`
declaration parse_parameter(lexer& input);
/// `.space .qualifiers name, name... ;`
std::vector<declaration> parse_declarations(lexer& input);

/// The text from one token up to a later one.
excerpt between(const token& first, const token& end);

void skip_past(lexer& input, std::string_view last);

}  // namespace scanlab::emulator::ptx
