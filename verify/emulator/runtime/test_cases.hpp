// Fails the GoogleTest or Catch2 case in which a fault was found, with no change to the program.
//
// The emulator finds the framework's functions by their mangled names, which also fix their types.
// Where it finds none, as in a stripped program, the exit status alone tells of the fault.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/order/host_lines.hpp"

namespace scanlab::emulator::runtime {

struct context;

struct case_failure {
  source_place place;
  std::string message;
  std::string identity;          ///< Of the finding.
  std::uintptr_t caused_in = 0;  ///< The function of a Catch2 case; 0 if that is not known.
};

class test_cases {
 public:
  explicit test_cases(context& state) : state_(state) {}

  /// Call at each launch. The work of a GoogleTest case then runs before that case ends.
  void enter();
  /// Looks for faults that are new or repeated. `cause` is the call of the task that has just run.
  void notice_faults(const call_stack* cause);
  /// The failures that belong to the case that this thread is running.
  std::vector<case_failure> take_failures();

  /// The hold lasts until another case launches a kernel, since that case will take nothing.
  void hold_findings();
  /// For the program. It is not given a fault that has failed a case already, and has not come
  /// again.
  std::vector<finding> take_findings();

 private:
  void end_hold_of_other_case();
  static void on_event(void* listener, const void* about);

  context& state_;
  std::vector<std::uint64_t> counts_;  ///< Of each finding, when it was last looked at.
  std::vector<case_failure> failures_;
  std::set<std::pair<std::uintptr_t, std::string>> told_;  ///< Each case hears of a fault once.
  std::set<std::string> answered_;    ///< The findings for which a case has failed.
  std::optional<call_stack> holder_;  ///< The last call that asked for a hold.
  bool has_taken_ = false;            ///< Since then.
};

/// Runs the framework's code, so call it with no lock held.
void fail_running_case(const case_failure& failure);

}  // namespace scanlab::emulator::runtime
