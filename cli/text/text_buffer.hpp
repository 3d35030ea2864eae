// A text that is read straight into the array in which a call takes it, so that it is never in
// memory twice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/io/column.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {

class text_buffer {
 public:
  /// Has room for these files, as far as their sizes can be known, and for an LF after each.
  explicit text_buffer(const std::vector<std::string>& paths);

  /// Valid until the text grows.
  [[nodiscard]] std::string_view view() const {
    return {reinterpret_cast<const char*>(packed_.data()), size_};
  }

  /// `bytes` must lie outside this text.
  void append(std::string_view bytes);
  void append_rest_of(source& file);
  /// Adds an LF, if the last line has none.
  void end_line();
  void shorten(std::size_t size) { size_ = size; }

  /// Leaves this empty.
  [[nodiscard]] column take();

 private:
  std::vector<std::uint32_t> packed_;
  std::size_t size_ = 0;
};

/// The files that were named, or else "-" for standard input.
std::vector<std::string> files_or_standard_input(const std::vector<std::string>& named);

}  // namespace scanlab::cli
