// An output that is written whole several times, so that it is of use if the program is stopped.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "verify/files/output_file.hpp"

namespace scanlab::inline files {

/// False for a stream, a pipe or a device, where what is written cannot be taken back.
inline bool can_be_rewritten(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  return !stream_named(path) && (!exists(status) || is_regular_file(status));
}

class progress_file {
 public:
  /// Throws as output_file does.
  explicit progress_file(const std::string& path)
      : file_(path), takes_drafts_(can_be_rewritten(path)) {
    if (takes_drafts_) replaced_.open(path);
  }

  /// Does nothing if the output cannot be rewritten.
  void write_draft(std::string_view text) {
    if (takes_drafts_) write_final(text);
  }

  void write_final(std::string_view text) {
    file_.write(text);
    file_.commit();
  }

 private:
  output_file file_;
  bool takes_drafts_;
  /// The file guard knows this output by its first inode. While that is open, no new input gets it.
  std::ifstream replaced_;
};

}  // namespace scanlab::inline files
