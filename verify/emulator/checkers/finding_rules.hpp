// Which findings a project accepts, and which notes it takes for faults.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "verify/emulator/checkers/finding.hpp"

namespace scanlab::emulator {

/// One line of a file for --suppress: three globs.
struct suppression {
  std::string kind;
  std::string kernel;
  std::string place;
  std::string origin;  ///< Its own "file:line".

  /// `place` must match one of the finding's lines, as "file:line" or as "file", with or without
  /// any of the leading folders.
  [[nodiscard]] bool matches(const finding& found) const;
};

struct finding_rules {
  std::vector<suppression> suppressions;
  std::set<finding_kind> failing_notes;
};

/// Throws std::invalid_argument, which names the file, the line and the cause.
finding_rules read_rules(const std::vector<std::string>& suppression_files,
                         const std::vector<std::string>& failing_kinds);

/// A line that matches this finding, and as little else as it can.
std::string suppression_for(const finding& found);

}  // namespace scanlab::emulator
