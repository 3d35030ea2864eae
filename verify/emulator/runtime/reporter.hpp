// What the user sees of a run: kernels' output, findings, notes, the JSON file, the exit status.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/checkers/suite.hpp"
#include "verify/emulator/host/options.hpp"
#include "verify/emulator/host/verdict.hpp"

namespace scanlab::emulator::runtime {

/// Passes news to `scanlab emulate`, if that started this program.
void announce(verdict news);

/// Prints the message and ends the process at once: no destructor of the program runs.
[[noreturn]] void quit(exit_status status, const std::string& message);

/// False on a thread that we have interrupted, perhaps in the middle of its own printing.
bool& may_use_stdout();

class reporter {
 public:
  reporter(const options& chosen, checker_suite& checkers)
      : options_(chosen), checkers_(checkers) {}

  /// As on a GPU, a kernel's printf shows only when the host next waits or launches.
  void kernel_printed(std::string_view text);
  void flush_kernel_output();

  void count_launch();
  /// Prints the findings that are new, unless they are held.
  void update();
  /// A remark that fails nothing. Each is printed once, and only with the checks on.
  void note(const std::string& text);

  void hold() { holding_ = true; }
  [[nodiscard]] bool is_holding() const { return holding_; }
  std::vector<finding> take();

  /// Prints what is still untold and writes the JSON file. Returns whether there was a fault.
  bool finish(bool ran_to_the_end);

 private:
  void print_new_findings();
  void write_json(std::span<const kernel_counters> counters) const;
  void print_summary(std::size_t faults) const;

  const options& options_;
  checker_suite& checkers_;
  std::string kernel_output_;
  std::size_t printed_ = 0;  ///< Findings.
  std::set<std::string> notes_;
  std::uint64_t launches_ = 0;
  bool holding_ = false;
};

}  // namespace scanlab::emulator::runtime
