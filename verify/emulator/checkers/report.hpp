// Findings and counters as text for people and as JSON and SARIF for programs.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/emulator/checkers/finding.hpp"

namespace scanlab::emulator {

/// The "version" of the JSON document. Adding a field or a kind does not change it.
inline constexpr int report_version = 1;

/// Several lines, the last of which ends in a newline.
std::string to_text(const finding& found);

/// One line: the title, the kind and the kernel.
std::string headline_of(const finding& found);
/// Who did what, with no place.
std::string step_in_words(const finding_step& step);

/// One JSON object.
std::string to_json(const finding& found);

/// What one process has found since it last added to a document.
struct report_part {
  std::span<const finding> findings;
  std::span<const kernel_counters> counters;
  bool is_cut_short = false;  ///< A signal or a refusal ended the run.
};

// Each gives a whole document, which holds the earlier one and the part. `earlier` may be empty.
// They throw std::invalid_argument if it is something else.
std::string add_to_json(std::string_view earlier, const report_part& part);
std::string add_to_sarif(std::string_view earlier, const report_part& part);

}  // namespace scanlab::emulator
