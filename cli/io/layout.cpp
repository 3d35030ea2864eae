#include "cli/io/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "cli/io/header.hpp"
#include "cli/io/number.hpp"
#include "cli/io/totals.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {
namespace {

bool starts_with_word(const sample_row& row) { return is_word(row.cells.front()); }

class layout_finder {
 public:
  layout_finder(source& text, const read_request& request)
      : text_(text), request_(request), sample_(take_best_sample(text, request)) {}

  std::optional<layout> find() {
    if (const auto header = find_named_header()) return as_table(*header);
    if (rows().empty() && !sample_.error.empty()) throw input_error(sample_.error);
    if (rows().empty()) return std::nullopt;
    if (sample_.separator == blanks || sample_.separator == whole_lines) return unseparated();
    const std::size_t top = skip_titles();
    if (is_single_row_list(top)) return as_list(top > 0 ? top - 1 : 0);
    return as_table(top);
  }

 private:
  [[nodiscard]] const std::vector<sample_row>& rows() const { return sample_.rows; }

  [[nodiscard]] std::span<const sample_row> rows_from(std::size_t index) const {
    return std::span(rows()).subspan(index);
  }

  [[noreturn]] void refuse(std::size_t index, std::string_view cause) const {
    const sample_row& row = rows()[index];
    throw input_error(at_line(text_.name(), row.line,
                              fmt::format("{} {}", quote(row.text(sample_.separator)), cause)));
  }

  // Finding the header by the names that the user gave.

  /// The row that has all the names. A title may have them too, so the table's top row comes first.
  [[nodiscard]] std::optional<std::size_t> row_with_names(const sample& table) const {
    const auto has_names = [&](const sample_row& row) {
      const auto lacks = [&](const auto& name) { return columns_named(name, row.cells).empty(); };
      return std::ranges::none_of(names_, lacks);
    };
    std::optional<std::size_t> found;
    for (std::size_t i = 0, numbers = 0; i < table.rows.size(); ++i) {
      const sample_row& row = table.rows[i];
      const bool is_data = numbers > 0 && row.numbers > 0;
      const bool is_heading = is_title(table, i);
      if (!is_heading) numbers += row.numbers;
      if (is_data || !has_names(row)) continue;
      if (!is_heading) return i;
      found = found.value_or(i);
    }
    return found;
  }

  std::optional<std::size_t> find_named_header() {
    if (request_.key) names_.push_back(*request_.key);
    // A number past the last column, such as 2024, is a name.
    std::erase_if(names_, [&](const std::string& name) {
      return std::ranges::any_of(
          rows(), [&](auto& row) { return column_numbered(name, row.fields).has_value(); });
    });
    if (names_.empty()) return std::nullopt;
    const std::optional<std::size_t> header = row_with_names(sample_);
    if (!header || rows()[*header].fields == 1) {
      // A name with a line to itself heads a single column, whose commas and spaces split nothing.
      sample lines = take_sample(text_, request_, whole_lines, sample_.comments);
      if (const auto line = row_with_names(lines)) {
        sample_ = std::move(lines);
        return line;
      }
    }
    return header ? header : find_commented_header();
  }

  /// Brings a header such as "# x,y" into the sample.
  std::optional<std::size_t> find_commented_header() {
    const sample all = take_sample(text_, request_, sample_.separator, comment_style::none);
    const std::optional<std::size_t> found = row_with_names(all);
    if (!found) return std::nullopt;
    sample_row header = all.rows[*found];
    if (sample_.separator == blanks && header.cells.size() > 1 && header.cells.front() == "#") {
      header.cells.erase(header.cells.begin());
      --header.fields;
    }
    const auto place = std::ranges::lower_bound(rows(), header.line, {}, &sample_row::line);
    const std::size_t index = place - rows().begin();
    sample_.rows.insert(place, std::move(header));
    return index;
  }

  // Finding the top of the data by the shape of the rows.

  /// The first row of a table: its header, if it has one.
  [[nodiscard]] std::size_t skip_titles() const {
    std::size_t top = 0;
    while (is_title(sample_, top)) ++top;
    // A row right above the data is no title if it has all its separators, or a header is promised.
    const bool went_too_far =
        top > 0 && rows()[top].numbers > 0 && !sample_.gap_below(top - 1) &&
        !has_years_for_names(sample_, top) &&
        (rows()[top - 1].fields == sample_.usual_fields || request_.header == true);
    return went_too_far ? top - 1 : top;
  }

  /// The same for a list. A title there has several words, or a gap below it.
  [[nodiscard]] std::size_t skip_list_titles() const {
    std::size_t top = 0;
    for (; top + 1 < rows().size() && starts_with_word(rows()[top]); ++top) {
      if (!starts_with_word(rows()[top + 1])) return top;
      if (rows()[top].text(' ').find(' ') == std::string::npos && !sample_.gap_below(top)) break;
    }
    return 0;
  }

  [[nodiscard]] bool is_single_row_list(std::size_t top) const {
    if (!accepts_list(request_) || top + 1 != rows().size()) return false;
    const sample_row& row = rows()[top];
    const bool is_pair = request_.shape == input_shape::values_or_keyed && row.cells.size() == 2 &&
                         starts_with_word(row);
    return !is_pair && (row.numbers > 0 || request_.shape == input_shape::keys);
  }

  /// Whether text split by spaces is in columns: two or more that line up below names, or that
  /// have words beside numbers.
  [[nodiscard]] bool has_spaced_columns(std::size_t top) const {
    const std::size_t fields = rows()[top].fields;
    const auto lines_up = [&](const sample_row& row) {
      return row.fields == fields && row.numbers > 0;
    };
    return fields > 1 && top + 1 < rows().size() && starts_with_word(rows()[top]) &&
           std::ranges::all_of(rows_from(top + 1), lines_up) &&
           (rows()[top].numbers == 0 || starts_with_word(rows().back()));
  }

  layout unseparated() {
    if (!accepts_list(request_)) {
      const bool is_ragged = takes_all_columns(request_) && sample_.has_row_of_numbers();
      if (sample_.usual_fields == 1 && !is_ragged) use_whole_lines();
      return as_table(skip_titles());
    }
    const std::size_t top = skip_list_titles();
    const auto data = rows_from(top + (starts_with_word(rows()[top]) ? 1 : 0));
    if (request_.shape == input_shape::keys) {
      // Numbers are split at spaces, and so is a single line of words. Other text is a key a line.
      const auto has_word = [](const auto& row) { return std::ranges::any_of(row.cells, is_word); };
      if (std::ranges::none_of(data, has_word)) return as_list(top);
      use_whole_lines();
      return as_table(0);
    }
    if (has_spaced_columns(skip_titles())) return as_table(skip_titles());
    const auto is_pair = [](const sample_row& row) { return row.fields == 2 && row.numbers == 2; };
    if (request_.shape == input_shape::values_or_keyed && data.size() > 1 &&
        std::ranges::all_of(data, is_pair)) {
      refuse(rows().size() - data.size(), "may be a pair or two values; give --key 1 or --list");
    }
    return as_list(top);
  }

  void use_whole_lines() {
    sample lines = take_sample(text_, request_, whole_lines, sample_.comments);
    if (!lines.rows.empty()) sample_ = std::move(lines);
  }

  // The layout itself. `top` is the first row below the titles.

  layout finish(std::size_t top, row_role role) {
    if (request_.header) role = *request_.header ? row_role::header : row_role::data;
    // Titles stand above a header. Above data, they may be rows that lack their values.
    if (role == row_role::either || (role == row_role::data && top > 0 && !request_.header)) {
      refuse(top, "may be a header or data; give --header or --no-header");
    }
    if (top > 0) {
      std::string skipped = "skipped " + quote(rows()[0].text(sample_.separator)) + " as a title";
      if (top > 1) skipped += fmt::format(", and all rows above line {}", rows()[top].line);
      result_.warnings.push_back(at_line(text_.name(), rows()[0].line, skipped));
    }
    result_.separator = sample_.separator;
    result_.comments = sample_.comments;
    result_.first_data_line = top > 0 ? rows()[top].line : sample_.first_line;
    if (role == row_role::header) {
      result_.header = rows()[top].cells;
      if (request_.skip_units && top + 1 < rows().size() && rows()[top + 1].numbers == 0) ++top;
      result_.first_data_line = rows()[top++].line + 1;
    }
    if (const auto key = result_.picked.key) result_.number_keys = sample_.holds_numbers(*key, top);
    return result_;
  }

  layout as_list(std::size_t top) {
    result_.is_list = true;
    result_.picked = request_.shape == input_shape::keys ? selection{0} : selection{{}, {0}};
    const sample_row& row = rows()[top];
    if (top + 1 == rows().size() || !starts_with_word(row)) return finish(top, row_role::data);
    if (is_name(row.text(' '))) return finish(top, row_role::header);
    return finish(top, request_.shape == input_shape::keys ? row_role::either : row_role::data);
  }

  /// Refuses a table whose commas may all lie inside numbers, as in "1,5" or "a|1,5".
  void check_commas(std::size_t top) const {
    const auto is_split = [](const sample_row& row) { return row.cells.size() > 1; };
    if (sample_.separator != ',' || request_.separator || !names_.empty()) return;
    const auto is_number = [](const sample_row& row) { return looks_like_number(row.text(',')); };
    if (accepts_list(request_) && std::ranges::all_of(rows_from(top), is_number) &&
        std::ranges::any_of(rows_from(top), is_split)) {
      refuse(top, fmt::format("may be one number or several; give {}, --thousands , if commas "
                              "group digits, or --separator ';' (or a first line sep=;) for "
                              "decimal commas",
                              request_.shape == input_shape::values_or_keyed ? "--key 1 for pairs"
                                                                             : "--column"));
    }
    const auto is_split_twice = [](const sample_row& row) {
      const std::string text = row.text(',');
      const std::size_t other = text.find_last_of("\t;|");
      return other != std::string::npos && !is_word(text.substr(other + 1));
    };
    if (top + 1 < rows().size() && std::ranges::all_of(rows_from(top + 1), is_split_twice)) {
      refuse(top + 1, "may be split at its commas or elsewhere; give --separator");
    }
  }

  layout as_table(std::size_t top) {
    const sample_row& row = rows()[top];
    if (top + 1 == rows().size() && sample_.is_cut) throw input_error(sample_.error);
    check_commas(top);
    table_outline table{text_.name(), row.cells, {}};
    table.top_row.resize(row.fields);
    for (std::size_t index = 0; index < row.fields; ++index) {
      const auto fills = [&](const sample_row& other) { return !other.at(index).empty(); };
      if (std::ranges::any_of(rows_from(top), fills)) table.in_use.push_back(index);
    }
    const selection& picked = result_.picked = select_columns(request_, table);
    if (picked.by_name && request_.header == false) {
      throw input_error("with --no-header, pick the columns by number");
    }
    const auto has_value = [&](std::size_t i) { return looks_like_number(rows()[top - 1].at(i)); };
    if (top > 0 && !request_.header && !sample_.gap_below(top - 1) &&
        std::ranges::any_of(picked.values, has_value)) {
      refuse(top - 1, "may be data, and stands above the header; give --header to skip it");
    }
    finish(top, picked.by_name ? row_role::header : role_of(sample_, top, picked));
    result_.width = result_.header.empty() ? row.fields : sample_.widest(row.fields, top);
    if (takes_all_columns(request_)) {
      result_.width = picked.values.back() + 1;
      result_.first_column = picked.values.front();
      if (!result_.header.empty()) leave_out_margins(row.line);
    }
    return result_;
  }

  /// A matrix has no use for the labels of its rows, nor for a column that adds up the others.
  void leave_out_margins(std::uint64_t line) {
    const auto is_margin = [&](std::size_t index) {
      const std::string name = index < result_.header.size() ? result_.header[index] : "";
      // pandas and R give the labels' column no name.
      const bool is_labels = index == result_.first_column && name.empty();
      if (!is_labels && (!labels_a_total(name) || request_.totals == rows_to::keep)) return false;
      if (!is_labels && !request_.totals) {
        throw input_error(at_line(text_.name(), line, quote(name)) +
                          " may add up other columns; give --totals skip or --totals keep");
      }
      result_.warnings.push_back(
          at_line(text_.name(), line,
                  fmt::format("skipped column {} as {}", index + 1,
                              is_labels ? "the rows' labels, since it has no name" : "a total")));
      return true;
    };
    std::vector<std::size_t>& picked = result_.picked.values;
    if (picked.size() > 1) std::erase_if(picked, is_margin);
    if (picked.empty()) throw input_error(at_line(text_.name(), line, "no column is left"));
  }

  source& text_;
  const read_request& request_;
  sample sample_;
  std::vector<std::string> names_ = request_.columns;
  layout result_;
};

}  // namespace

std::optional<layout> find_layout(source& text, const read_request& request) {
  return layout_finder(text, request).find();
}

}  // namespace scanlab::cli
