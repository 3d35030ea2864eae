// Cuts text into rows and cells, by RFC 4180 with any separator and any kind of line end.
// It hands out one cell at a time, so a row may be as long as the file.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "verify/files/source.hpp"

namespace scanlab::cli {

/// As a separator: any run of spaces and tabs.
inline constexpr char blanks = ' ';
/// As a separator: none, so that a line is one cell.
inline constexpr char whole_lines = '\n';

inline constexpr std::size_t max_cell_bytes = std::size_t{1} << 20;

/// Which lines are passed over.
enum class comment_style : std::uint8_t {
  none,
  hash_and_space,  ///< "# note", but not "#ff0000", which may be a key
  hash,            ///< "#note" too, but not a spreadsheet's "#N/A"
  percent,
};

struct cell {
  std::string_view text;  ///< without quotes and outer spaces; valid until the scanner moves on
  bool quoted = false;
};

class cell_scanner {
 public:
  cell_scanner(source& text, char separator, comment_style comments)
      : text_(text), separator_(separator), comments_(comments) {
    for (const char byte : {'\n', '\r', separator, separator == blanks ? '\t' : separator}) {
      ends_cell_[static_cast<unsigned char>(byte)] = true;
    }
  }

  /// Moves to the next line that is neither blank nor a comment. False at the end of the text.
  bool next_row();
  [[nodiscard]] bool row_has_more() const { return in_row_; }
  /// Only while row_has_more().
  cell next_cell();

  /// The line on which the row starts, from 1.
  [[nodiscard]] std::uint64_t line() const { return row_line_; }
  void set_comments(comment_style comments) { comments_ = comments; }

  /// Throws an input_error that names the file and the row's line.
  [[noreturn]] void fail(std::string_view cause) const;

  /// If set, it is asked about each comment, and may declare it a row after all.
  std::function<bool(std::string_view line)> is_row;

 private:
  std::string_view look_ahead();
  [[nodiscard]] bool is_padding(char byte) const;
  [[nodiscard]] std::size_t end_of_padding(std::string_view ahead, std::size_t from) const;
  [[nodiscard]] std::size_t end_of_cell(std::string_view ahead, std::size_t from) const;
  [[nodiscard]] bool is_comment(std::string_view ahead) const;
  cell quoted_cell(std::string_view ahead, std::size_t opening);
  void leave_cell(std::string_view ahead, std::size_t end);

  source& text_;
  char separator_;
  comment_style comments_;
  std::array<bool, 256> ends_cell_{};
  bool in_row_ = false;
  std::uint64_t row_line_ = 0;
  std::uint64_t line_ = 1;  // of the next unread byte
  std::string unquoted_;
};

}  // namespace scanlab::cli
