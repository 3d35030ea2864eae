// What `run` shows of the emulator: its progress, its findings and its counters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/solve/described.hpp"
#include "verify/emulator/checkers/counters.hpp"

namespace scanlab::cli {

/// While one exists, each long launch draws a bar. On a terminal the bar is wiped when it is full.
class progress_bar {
 public:
  explicit progress_bar(method running);
  ~progress_bar();
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;

 private:
  void advance(std::uint64_t blocks_done, std::uint64_t blocks);
  void end_line();

  method running_;
  bool drawing_ = false;
  std::uint64_t marks_ = 0;
};

/// Keeps findings for report_findings, each with the command that repeats this run.
void hold_findings(const std::string& algorithm, const arguments& typed);

/// Reports what was found since the last call, and returns how many were faults.
std::size_t report_findings();

/// The sum over the kernels that ran since the last call, under the name of `running`.
emulator::kernel_counters take_counters(method running);

/// A row for each counter, and a column for each total.
std::string counters_table(const std::vector<emulator::kernel_counters>& totals);

}  // namespace scanlab::cli
