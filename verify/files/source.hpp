// A file or standard input, read once from front to back through a window that can look ahead.
// Nothing seeks, so a pipe is as good as a file, and only the window is ever in memory.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "verify/files/byte_stream.hpp"

namespace scanlab::inline files {

class source {
 public:
  /// "-" is standard input. Throws input_error, as do all the functions that read.
  explicit source(const std::string& path);
  /// Bytes that are in memory already.
  source(std::string name, std::string_view bytes);

  /// The file as messages name it.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The size of a regular file, to reserve memory by. For anything else, 0.
  [[nodiscard]] std::size_t expected_bytes() const { return expected_bytes_; }

  /// At least `count` unread bytes, or else all that are left. Valid until the next peek.
  std::string_view peek(std::size_t count) {
    if (window_.size() - position_ < count && more_) refill(count);
    return {window_.data() + position_, window_.size() - position_};
  }

  void skip(std::size_t count) { position_ += count; }

  // Call these before skipping anything.

  /// If the file is gzip, its content takes its place.
  void unpack();
  /// From here on the text is UTF-8, converted from the encoding that a byte-order mark declares,
  /// or else from `encoding`. Bytes that are not valid stay invalid, for their user to refuse.
  /// Returns whether the text is converted.
  bool decode(std::optional<std::string> encoding = {});
  /// Decodes a user's data. Unless `encoding` says that it is text, the file must not
  /// start with control bytes, or if it is prose, with a NUL: between words, others may stand.
  void decode_data(const std::optional<std::string>& encoding, bool is_prose = false);

 private:
  void refill(std::size_t count);
  byte_stream take_rest();

  std::string name_;
  std::size_t expected_bytes_ = 0;
  std::string window_;
  std::size_t position_ = 0;
  byte_stream more_;  // empty once the last byte is in the window
};

}  // namespace scanlab::inline files
