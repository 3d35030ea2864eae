#include "verify/grader/hints.hpp"

#include <algorithm>
#include <ranges>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/emulator/checkers/finding.hpp"
#include "verify/files/choice.hpp"

namespace scanlab::grader {
namespace {

bool is_known_fault(const part& checked, std::string_view name) {
  for (int kind = 0; emulator::is_fault(static_cast<emulator::finding_kind>(kind)); ++kind) {
    if (name == emulator::name_of(static_cast<emulator::finding_kind>(kind))) return true;
  }
  return name == unwritten_fault || name == hold_fault || is_count_of_operations(name) ||
         name == overlap_counter || checked.array_named(name) < checked.arrays.size() ||
         std::ranges::count(emulator::counter_fields, name, &emulator::counter_field::name) > 0;
}

}  // namespace

std::string kind_of_finding(std::string_view text) {
  text = text.substr(0, text.find("]\n"));
  return std::string(text.substr(text.rfind('[') + 1));
}

std::string hints_for(const part& checked, std::span<const std::string> faults) {
  std::string text;
  for (const std::string& fault : faults) {
    // From the last, as a part's own hints follow those of the defaults.
    for (const auto& [names, hint] : checked.hints | std::views::reverse) {
      if (std::ranges::count(split_at(' ', names), fault) == 0) continue;
      const std::string line = "Hint: " + hint + '\n';
      if (text.find(line) == std::string::npos) text += line;
      break;
    }
  }
  return text;
}

void require_faults(const part& checked, std::string_view words) {
  for (const std::string& name : split_at(' ', words)) {
    if (is_known_fault(checked, name)) continue;
    throw input_error(quote(name) + " is no array, counter or kind of fault");
  }
}

}  // namespace scanlab::grader
