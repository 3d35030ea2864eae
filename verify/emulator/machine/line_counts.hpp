// How often the lines of a program's device code ran.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace scanlab::emulator {

/// By file and then by line. A line that has code and never ran has 0.
using line_counts = std::map<std::string, std::map<std::uint32_t, std::uint64_t>, std::less<>>;

}  // namespace scanlab::emulator
