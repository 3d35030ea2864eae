// Chooses the hint that fits a fault, from those that a part lists.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

// The faults that a manifest can name, besides outputs, counters and the checkers' kinds.
inline constexpr const char* unwritten_fault = "unwritten";
inline constexpr const char* hold_fault = "hold";

/// The kind in the first line of a checker's finding, such as "missing-barrier".
std::string kind_of_finding(std::string_view text);

/// A line for each distinct hint that one of the faults has.
std::string hints_for(const part& checked, std::span<const std::string> faults);

/// Throws input_error unless each of the words names a fault that the part can have.
void require_faults(const part& checked, std::string_view words);

}  // namespace scanlab::grader
