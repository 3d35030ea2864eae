// --show and --trace: a page, or a trace for Perfetto, of whatever program runs on the emulator.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "verify/files/output_file.hpp"
#include "verify/grader/watcher.hpp"
#include "verify/launcher/trace_file.hpp"

namespace scanlab::cli {

std::vector<option> watch_options();

class watch final : public grader::watcher {
 public:
  /// Throws input_error if a file that the options name cannot be made.
  explicit watch(const arguments& typed);

  [[nodiscard]] bool is_wanted() const override { return page_ || trace_; }
  /// Records from now on.
  void begin() override;
  /// Writes the files. If no kernel ran, it says so and leaves them as they were.
  void end(const std::string& title, const std::string& summary,
           const std::string& result) override;

 private:
  std::optional<output_file> page_;
  std::optional<output_file> trace_;
  std::optional<launcher::trace_file> recording_;
  std::optional<launcher::trace_file> timeline_;
};

}  // namespace scanlab::cli
