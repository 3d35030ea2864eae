// The files of --json, --sarif and --coverage.
//
// Every process of the run adds to a draft of each, in a temporary folder. When all have ended, the
// drafts replace the user's files, each whole or not at all.
#pragma once

#include <optional>
#include <string>

#include "verify/files/output_file.hpp"
#include "verify/files/work_folder.hpp"
#include "verify/launcher/emulate.hpp"

namespace scanlab::launcher {

class report_files {
 public:
  /// Throws input_error if one cannot be written.
  explicit report_files(const emulate_options& request);

  /// Makes the options name the drafts.
  void redirect(emulator::options& chosen, emulator::project_options& project);
  /// Returns a remark on the coverage, if that was asked for.
  std::optional<std::string> commit(bool is_cut_short);

 private:
  [[nodiscard]] std::string draft(const char* name);

  std::optional<output_file> json_;
  std::optional<output_file> sarif_;
  std::optional<output_file> coverage_;
  std::optional<work_folder> drafts_;
};

}  // namespace scanlab::launcher
