// Findings and counters as text for people and as JSON for programs.
#pragma once

#include <span>
#include <string>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/emulator/checkers/finding.hpp"

namespace scanlab::emulator {

/// The "version" of the JSON document. Adding a field or a kind does not change it.
inline constexpr int report_version = 1;

/// Several lines, the last of which ends in a newline.
std::string to_text(const finding& found);

/// One JSON object.
std::string to_json(const finding& found);

/// The whole document: version, number of faults, findings and counters.
std::string to_json(std::span<const finding> findings, std::span<const kernel_counters> counters);

}  // namespace scanlab::emulator
