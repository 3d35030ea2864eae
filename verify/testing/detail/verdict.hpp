// Runs one case under its schedule, with the checkers watching, and says what went wrong.
#pragma once

#include <exception>
#include <functional>
#include <string>

#include "../checked.hpp"
#include "test_case.hpp"

namespace scanlab::detail::kit {

struct verdict {
  /// The inputs, the fault and the command that replays them. Empty if the law held.
  std::string report;
  /// A test framework's assertion, if that is what failed. Only the framework can read it.
  std::exception_ptr assertion;
  /// Why the subject cannot run here, if it cannot.
  std::string unavailable;

  [[nodiscard]] bool failed() const { return !report.empty(); }
};

/// Describes its call and its inputs in `notes` as it goes, and throws if the result is wrong.
using attempt = std::function<void(std::string& notes)>;

/// `test_name` is Catch2's, for the command that replays the token.
verdict judge(const replay_token& token, const std::string& test_name, testing::notes strict,
              const attempt& run);

/// Throws `violation` if a launch has failed since the last CUDA call that was checked.
void require_launched();

/// Has a kernel faulted on a GPU? That GPU then runs nothing more for this process.
bool device_is_lost();

/// The path of this program, quoted for a shell.
std::string this_program();

}  // namespace scanlab::detail::kit
