// A file that is written whole or not at all.
//
// The bytes go to a temporary file beside the target, which commit() renames over it. Standard
// output, pipes and devices cannot be replaced, so they are written directly.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

#include "verify/files/file_guard.hpp"
#include "verify/files/interrupt.hpp"

namespace scanlab::inline files {

class output_file {
 public:
  /// An empty path, or "-", is standard output. Throws input_error if the file cannot be made, or
  /// if the file guard refuses it.
  explicit output_file(const std::string& path);
  /// Without commit(), leaves the target as it was.
  ~output_file();
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  output_file(output_file&&) = delete;
  output_file& operator=(output_file&&) = delete;

  /// Not buffered, so pass large pieces. Throws output_error.
  void write(std::string_view bytes);
  /// Throws output_error.
  void commit();

  /// Whether the other end of a pipe has closed, as `head` does. That is no error: later writes
  /// are dropped. It is seen only by a program that ignores SIGPIPE.
  [[nodiscard]] bool reader_left() const { return reader_left_; }

 private:
  void open_temporary();
  void begin_writing();
  [[nodiscard]] std::string failure() const;

  output_claim claim_;
  std::string name_;
  std::string target_;  // empty when writing directly
  std::optional<mode_t> old_permissions_;
  std::optional<temporary_path> temporary_;
  int descriptor_ = -1;
  bool reader_left_ = false;
};

}  // namespace scanlab::inline files
