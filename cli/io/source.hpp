// A file or standard input, read once from front to back through a window that can look ahead.
// Nothing seeks, so a pipe is as good as a file, and only the window is ever in memory.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "cli/io/encoding.hpp"

namespace scanlab::cli {

class source {
 public:
  /// "-" is standard input. Throws input_error, as do all the functions that read.
  explicit source(const std::string& path);
  /// Bytes that are in memory already.
  source(std::string name, std::string_view bytes);

  /// The file as messages name it.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The size of a regular file, to reserve memory by. For anything else, 0.
  [[nodiscard]] std::size_t expected_bytes() const;

  /// At least `count` unread bytes, or else all that are left. Valid until the next peek.
  std::string_view peek(std::size_t count) {
    if (window_.size() - position_ < count && !ended_) refill(count);
    return {window_.data() + position_, window_.size() - position_};
  }

  void skip(std::size_t count) { position_ += count; }

  /// Call before skipping anything. Drops a byte-order mark, turns UTF-16 into UTF-8 from here on,
  /// and refuses a binary file.
  void decode_as_text();
  /// The same, but control bytes and NULs are let through: between words, anything may stand.
  void decode_as_prose();
  [[nodiscard]] bool is_utf16() const { return encoding_ != encoding::bytes; }

 private:
  void decode(std::size_t fewest_to_guess);
  void refill(std::size_t count);
  void read_chunk(std::string& bytes);
  void transcode();
  void refuse_binary();

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, nullptr};
  std::string window_;
  std::size_t position_ = 0;
  bool ended_ = false;
  encoding encoding_ = encoding::bytes;
  std::string utf16_;  // read, and not yet in the window
};

}  // namespace scanlab::cli
