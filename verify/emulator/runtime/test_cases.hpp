// Fails the GoogleTest or Catch2 case in which a fault was found, with no change to the program.
//
// The emulator finds the framework's functions by their mangled names, which also fix their types.
// Where it finds none, as in a stripped program, the exit status alone tells of the fault.
#pragma once

#include <cstdint>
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

 private:
  static void on_event(void* listener, const void* about);

  context& state_;
  std::vector<std::uint64_t> counts_;  ///< Of each finding, when it was last looked at.
  std::vector<case_failure> failures_;
  std::set<std::pair<std::uintptr_t, std::string>> told_;  ///< Each case hears of a fault once.
};

/// Runs the framework's code, so call it with no lock held.
void fail_running_case(const case_failure& failure);

}  // namespace scanlab::emulator::runtime
