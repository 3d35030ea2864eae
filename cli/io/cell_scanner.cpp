#include "cli/io/cell_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/io/number.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

bool line_ends_at(std::string_view ahead, std::size_t place) {
  return place == ahead.size() || is_line_end(ahead[place]);
}

std::string_view first_line(std::string_view ahead) {
  return {ahead.begin(), std::find_if(ahead.begin(), ahead.end(), is_line_end)};
}

}  // namespace

bool cell_scanner::next_row() {
  while (in_row_) next_cell();
  for (std::string_view ahead = look_ahead(); !ahead.empty(); ahead = look_ahead()) {
    row_line_ = line_;
    const std::size_t start = end_of_padding(ahead, 0);
    in_row_ = !line_ends_at(ahead, start) && !is_comment(ahead.substr(start));
    if (in_row_) return true;
    leave_cell(ahead, first_line(ahead).size());
  }
  return false;
}

cell cell_scanner::next_cell() {
  const std::string_view ahead = look_ahead();
  const std::size_t start = end_of_padding(ahead, 0);
  if (start < ahead.size() && ahead[start] == '"') return quoted_cell(ahead, start);
  const std::size_t end = end_of_cell(ahead, start);
  leave_cell(ahead, end);
  return {trim(ahead.substr(start, end - start))};
}

void cell_scanner::fail(std::string_view cause) const {
  throw input_error(at_line(text_.name(), row_line_, cause));
}

/// The longest cell and a CR LF. So a cell within the limit is never cut by the window's end.
std::string_view cell_scanner::look_ahead() {
  constexpr std::size_t reach = max_cell_bytes + 2;
  return text_.peek(reach).substr(0, reach);
}

bool cell_scanner::is_padding(char byte) const {
  return byte == ' ' || (byte == '\t' && separator_ != '\t');
}

std::size_t cell_scanner::end_of_padding(std::string_view ahead, std::size_t from) const {
  while (from < ahead.size() && is_padding(ahead[from])) ++from;
  return from;
}

std::size_t cell_scanner::end_of_cell(std::string_view ahead, std::size_t from) const {
  while (from < ahead.size() && !ends_cell_[static_cast<unsigned char>(ahead[from])]) ++from;
  return from;
}

bool cell_scanner::is_comment(std::string_view ahead) const {
  if (comments_ == comment_style::none) return false;
  if (comments_ == comment_style::percent) return ahead.front() == '%';
  if (ahead.starts_with("```")) return true;  // the fence around a table pasted from Markdown
  if (ahead.front() != '#') return false;
  const std::string_view line = first_line(ahead);
  if (line == "#" || line.starts_with("# ")) return !is_row || !is_row(line);
  return comments_ == comment_style::hash && !marks_missing_value(trim(line)) &&
         line.find_first_of(",;\t") == std::string_view::npos;
}

cell cell_scanner::quoted_cell(std::string_view ahead, std::size_t opening) {
  unquoted_.clear();
  std::size_t next = opening + 1;
  while (true) {
    const std::size_t mark = ahead.find('"', next);
    if (mark == std::string_view::npos) fail("a quote opens here and is not closed within 1 MiB");
    unquoted_ += ahead.substr(next, mark - next);
    next = mark + 1;
    if (next == ahead.size() || ahead[next] != '"') break;
    unquoted_ += ahead[next++];  // two quotes stand for one
  }
  const std::size_t end = end_of_cell(ahead, next);
  const bool ends_at_quote = end_of_padding(ahead, next) >= end;
  const std::uint64_t inner_lines = line_of(unquoted_, unquoted_.size()) - 1;
  if (!ends_at_quote && inner_lines > 0) {
    fail(fmt::format("a quote opens here and closes in the middle of a cell on line {}",
                     line_ + inner_lines));
  }
  line_ += inner_lines;
  leave_cell(ahead, end);
  // Quotes around only a part of a cell, as in `"Best" sellers`, belong to its text.
  if (!ends_at_quote) return {trim(ahead.substr(opening, end - opening))};
  return {trim(unquoted_), true};
}

void cell_scanner::leave_cell(std::string_view ahead, std::size_t end) {
  if (separator_ == blanks) end = end_of_padding(ahead, end);
  if (end > max_cell_bytes) fail("a cell or comment is longer than the limit of 1 MiB");
  if (!line_ends_at(ahead, end)) return text_.skip(separator_ == blanks ? end : end + 1);
  const std::size_t line_end = ahead.substr(end).starts_with("\r\n") ? 2 : 1;
  text_.skip(std::min(end + line_end, ahead.size()));
  ++line_;
  in_row_ = false;
}

}  // namespace scanlab::cli
