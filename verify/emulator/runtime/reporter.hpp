// What the user sees of a run: kernels' output, findings, notes, progress, files, the exit status.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/checkers/suite.hpp"
#include "verify/emulator/host/options.hpp"
#include "verify/emulator/host/project_options.hpp"
#include "verify/emulator/host/verdict.hpp"
#include "verify/emulator/runtime/coverage.hpp"

namespace scanlab::emulator::runtime {

/// These pass news to `scanlab emulate`, if that started this program.
void announce(verdict news);
void announce(tally_entry kind, std::string text);

/// Prints the message and ends the process at once: no destructor of the program runs.
[[noreturn]] void quit(exit_status status, const std::string& message);

/// False on a thread that we have interrupted, perhaps in the middle of its own printing.
bool& may_use_stdout();

enum class run_end : std::uint8_t {
  passed,  ///< By the program's own exit status.
  failed,
  launch_limit,
  interrupted,
  refused,  ///< The emulator cannot go on.
};

class reporter {
 public:
  reporter(const options& chosen, const project_options& project, checker_suite& checkers,
           coverage_record& coverage);

  /// As on a GPU, a kernel's printf shows only when the host next waits or launches.
  void kernel_printed(std::string_view text);
  void flush_kernel_output();

  void count_launch();
  /// On a terminal, now and then says how far a long run is.
  void show_progress(const ptx_kernel& kernel, std::uint64_t blocks_done, std::uint64_t blocks);
  /// Prints the findings that are new, unless they are held.
  void update();
  /// A remark that fails nothing. Each is printed once, and only with the checks on.
  void note(const std::string& text);

  void hold(bool holds) { holding_ = holds; }
  [[nodiscard]] bool is_holding() const { return holding_; }
  std::vector<finding> take();

  /// Brings the files up to date, for a program that is about to die.
  void save_before_dying();
  /// Prints what is still untold and writes the files. Returns whether there was a fault.
  bool finish(run_end end);

 private:
  using steady = std::chrono::steady_clock;

  void print_new_findings();
  std::vector<finding> take_unsaved();
  void save(const report_part& part, bool is_last);
  void save_all(run_end end, std::span<const kernel_counters> counters);
  void print_summary(run_end end) const;

  const options& options_;
  const project_options& project_;
  checker_suite& checkers_;
  coverage_record& coverage_;
  std::filesystem::path first_folder_;  ///< The program may change to another.
  std::string kernel_output_;
  std::size_t printed_ = 0;               ///< Findings.
  std::vector<std::uint64_t> saved_;      ///< Of each finding, the count that the files have.
  std::map<std::string, finding> taken_;  ///< Faults that the program took, by identity.
  std::set<std::string> notes_;
  std::uint64_t launches_ = 0;
  bool holding_ = false;
  bool shows_progress_;
  bool has_shown_progress_ = false;
  steady::time_point start_ = steady::now();
  std::chrono::seconds next_progress_{2};
};

}  // namespace scanlab::emulator::runtime
