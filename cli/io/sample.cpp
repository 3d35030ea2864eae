#include "cli/io/sample.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "cli/io/number.hpp"
#include "cli/io/selection.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t sample_bytes = std::size_t{256} << 10;
/// A table with long rows gets this much, so that its header and first row are whole.
constexpr std::size_t wide_sample_bytes = std::size_t{4} << 20;
constexpr std::size_t max_sample_rows = 256;

/// Of two that explain a text equally well, the first wins: commas occur inside cells the most.
constexpr std::string_view table_separators = "\t;,";

/// A row of data says more about the separator than a row of words, which may be a title.
constexpr int data_row_score = 3;
constexpr int word_row_score = 2;
constexpr int ragged_row_penalty = 1;

/// Excel's convention: "sep=;" as the first line.
std::optional<char> declared_separator(source& text) {
  constexpr std::string_view prefix = "sep=";
  std::string_view start = text.peek(sample_bytes);
  if (start.starts_with('"')) start.remove_prefix(1);
  if (!start.starts_with(prefix) || start.size() == prefix.size()) return std::nullopt;
  const char separator = start[prefix.size()];
  return known_separators.find(separator) == std::string::npos ? std::nullopt
                                                               : std::optional(separator);
}

sample_row read_row(cell_scanner& scanner) {
  sample_row row{.line = scanner.line()};
  for (; scanner.row_has_more(); ++row.fields) {
    const std::string_view text = scanner.next_cell().text;
    if (text.empty()) continue;
    row.cells.resize(row.fields);
    row.cells.emplace_back(text);
    if (looks_like_number(text)) ++row.numbers;
  }
  return row;
}

/// The first lines: a few at least, however long, but no more than `reach` bytes. If that cuts a
/// line, it is cut at the end of a cell.
std::string_view start_of(std::string_view text, std::size_t reach) {
  constexpr int fewest_line_ends = 8;
  std::size_t end = 0;
  for (int ends = 0; ends < fewest_line_ends; ++ends) {
    end = std::min(text.find_first_of("\r\n", end + 1), text.size());
  }
  if (end < sample_bytes) end = std::min(text.find_first_of("\r\n", sample_bytes), text.size());
  if (end <= reach) return text.substr(0, end);
  const std::size_t line_end = text.find_last_of("\r\n", reach);
  const bool long_row = line_end == std::string_view::npos || line_end < reach / 2;
  return text.substr(0, std::min(long_row ? text.find_last_of("\t;, ", reach) : line_end, reach));
}

int score_as_table(const sample& table) {
  int score = 0;
  for (const sample_row& row : table.rows) {
    if (row.fields == 1) continue;
    score += row.numbers > 0 ? data_row_score : word_row_score;
    if (row.fields != table.usual_fields) score -= ragged_row_penalty;
  }
  return score;
}

int score_as_list(const sample& lines, bool text_list) {
  int score = 0;
  for (const sample_row& row : lines.rows) {
    const std::string_view line = row.at(0);
    if (line.find_first_of(table_separators) != std::string::npos) continue;
    const bool ends_with_number = looks_like_number(line.substr(line.rfind(' ') + 1));
    score += ends_with_number ? data_row_score : text_list ? word_row_score : 0;
  }
  return score;
}

}  // namespace

std::string sample_row::text(char separator) const {
  const auto first = std::ranges::find_if(cells, [](auto& cell) { return !cell.empty(); });
  return fmt::format("{}", fmt::join(first, cells.end(), std::string_view(&separator, 1)));
}

std::size_t sample::widest(std::size_t fields, std::size_t first) const {
  std::size_t width = 0;
  for (std::size_t i = first; i < rows.size(); ++i) {
    if (rows[i].fields == fields) width = std::max(width, rows[i].cells.size());
  }
  return width;
}

bool sample::holds_numbers(std::size_t index, std::size_t first) const {
  bool any = false;
  for (const sample_row& row : std::span(rows).subspan(first)) {
    if (row.at(index).empty() || marks_missing_value(row.at(index))) continue;
    if (!looks_like_number(row.at(index))) return false;
    any = true;
  }
  return any;
}

bool sample::has_row_of_numbers() const {
  return std::ranges::any_of(rows, [](const sample_row& row) {
    return row.numbers > 1 && row.numbers == row.cells.size();
  });
}

sample take_sample(source& text, const read_request& request, char separator,
                   comment_style comments) {
  sample result{.separator = separator, .comments = comments};
  if (declared_separator(text)) result.first_line = 2;
  const std::size_t reach = accepts_list(request) ? sample_bytes : wide_sample_bytes;
  const std::string_view ahead = text.peek(reach + 1).substr(0, reach + 1);
  const std::string_view bytes = start_of(ahead, reach);
  source start(text.name(), bytes);
  cell_scanner scanner(start, separator, comments);
  std::map<std::size_t, int> widths;
  try {
    while (result.rows.size() < max_sample_rows && scanner.next_row()) {
      sample_row row = read_row(scanner);
      if (row.line < result.first_line || row.cells.empty()) continue;
      if (++widths[row.fields] >= widths[result.usual_fields]) result.usual_fields = row.fields;
      result.rows.push_back(std::move(row));
    }
    result.is_cut = bytes.size() < ahead.size() && result.rows.size() < max_sample_rows;
    if (!result.is_cut) return result;
    scanner.fail(
        "the data must start within the limit of 256 KiB, or below a longer header, with "
        "--column or --axis, within 4 MiB");
  } catch (const input_error& error) {
    // An open quote may be the fault of the separator on trial, or of where the sample was cut.
    result.error = error.what();
  }
  return result;
}

sample take_best_sample(source& text, const read_request& request) {
  const bool text_list = accepts_list(request) && request.shape == input_shape::keys;
  const comment_style comments =
      accepts_list(request) && !text_list ? comment_style::hash : comment_style::hash_and_space;
  const auto cut_by = [&](char separator) {
    return take_sample(text, request, separator, comments);
  };
  if (request.separator) return cut_by(*request.separator);
  if (const auto declared = declared_separator(text)) return cut_by(*declared);

  // Under --thousands, a space or a comma inside a number separates nothing.
  const char mark = request.thousands.value_or(no_mark);
  const sample lines = cut_by(whole_lines);
  const auto keeps_commas = [&](const sample_row& row) {
    return row.at(0).find(',') == std::string::npos || is_number_with(mark, row.at(0));
  };
  const bool commas_in_numbers = (mark == ',' || (mark != no_mark && accepts_list(request))) &&
                                 std::ranges::all_of(lines.rows, keeps_commas);

  sample best = mark == ' ' ? lines : cut_by(blanks);
  int best_score = score_as_list(lines, text_list);
  for (const char separator : table_separators) {
    if (separator == ',' && commas_in_numbers) continue;
    sample table = cut_by(separator);
    const bool only_separators = table.rows.empty() && table.error.empty() && !best.rows.empty();
    if (only_separators) return table;
    // In a matrix, "1,2" among single values is a ragged row, and no fraction.
    const bool is_ragged = takes_all_columns(request) && best.separator == blanks &&
                           best.usual_fields == 1 && table.has_row_of_numbers();
    if (const int score = score_as_table(table); score > best_score || is_ragged) {
      best = std::move(table);
      best_score = score;
    }
  }
  return best;
}

}  // namespace scanlab::cli
