// --show and --trace: a page, or a trace for Perfetto, of whatever program runs on the emulator.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "verify/files/output_file.hpp"
#include "verify/launcher/process.hpp"

namespace scanlab::cli {

/// While one exists, the emulator writes to it: in this process, and in those that it starts.
class trace_file {
 public:
  /// `variable` is one of verify/emulator/trace/variables.hpp.
  explicit trace_file(const char* variable);
  trace_file(const trace_file&) = delete;
  trace_file& operator=(const trace_file&) = delete;
  ~trace_file();

  /// The most bytes that the emulator may write to one. 0 while there is none.
  static std::size_t allowance();

  [[nodiscard]] std::string text() const { return file_.text(); }

 private:
  const char* variable_;
  scratch_file file_;
};

std::vector<option> watch_options();

class watch {
 public:
  /// Throws input_error if a file that the options name cannot be made.
  explicit watch(const arguments& typed);

  /// Until `end`.
  [[nodiscard]] bool is_wanted() const { return page_ || trace_; }
  /// Records from now on.
  void begin();
  /// Writes the files. If no kernel ran, it says so and leaves them as they were.
  void end(const std::string& title, const std::string& summary, const std::string& result = {});

 private:
  std::optional<output_file> page_;
  std::optional<output_file> trace_;
  std::optional<trace_file> recording_;
  std::optional<trace_file> timeline_;
};

}  // namespace scanlab::cli
