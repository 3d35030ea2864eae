// Runs one case under its schedule, with the checkers watching, and says what went wrong.
#pragma once

#include <functional>
#include <string>

#include "test_case.hpp"

namespace scanlab::detail::kit {

struct verdict {
  /// The inputs, the fault and the command that replays them. Empty if the law held.
  std::string report;
  /// Why the subject cannot run here, if it cannot.
  std::string unavailable;
  /// A kernel faulted on a GPU, which then runs nothing more for this process.
  bool device_is_lost = false;

  [[nodiscard]] bool failed() const { return !report.empty(); }
};

/// Describes its call and its inputs in `notes` as it goes, and throws if the result is wrong.
using attempt = std::function<void(std::string& notes)>;

/// A note is a finding that is no fault, such as threads that all write one value.
enum class emulator_notes { pass, fail };

/// `test_name` is Catch2's, for the command that replays the token.
verdict judge(const replay_token& token, const std::string& test_name, emulator_notes notes_count,
              const attempt& run);

/// Gives the emulator the case's schedule and seed.
void set_schedule(const test_case& recipe);

/// The path of this program, quoted for a shell.
std::string this_program();

}  // namespace scanlab::detail::kit
