#include "cli/io/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "cli/io/cell_scanner.hpp"
#include "cli/io/decimal_marks.hpp"
#include "cli/io/header.hpp"
#include "cli/io/number_builder.hpp"
#include "cli/io/sample.hpp"
#include "cli/io/totals.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

/// One picked column, as far as it has been read.
struct picked_column {
  std::size_t index;
  bool is_key;
  decimal_marks marks;
  number_builder numbers;
  std::string long_integer;  // the error, should the column end as floats that round an integer
  // The cell of the current row, kept until the row is known to be whole.
  std::string text;
  bool quoted = false;
};

class text_reader {
 public:
  text_reader(source& text, const layout& plan, const read_request& request, key_builder& keys,
              input& result)
      : file_(text.name()),
        scanner_(text, plan.separator, plan.comments),
        plan_(plan),
        request_(request),
        keys_(keys),
        result_(result),
        is_matrix_(request.shape == input_shape::matrix) {
    // With --type, a lone column of keys must be numbers of that type.
    const bool typed_keys = request.shape == input_shape::keys && request.type;
    // In a matrix of one column, a bare comma may be a second cell.
    const bool is_bare = takes_all_columns(request) && plan.separator == whole_lines;
    const char separator = is_bare ? blanks : plan.separator;
    const auto pick = [&](std::size_t index, bool is_key) {
      columns_.push_back({index, is_key, decimal_marks(separator, request.thousands),
                          number_builder(request.type)});
    };
    if (plan.picked.key) pick(*plan.picked.key, !typed_keys);
    for (const std::size_t index : plan.picked.values) pick(index, false);
    for (picked_column& picked : columns_) from_left_.push_back(&picked);
    std::ranges::sort(from_left_, {}, &picked_column::index);
    if (plan.width > 1 && plan.separator != blanks) {
      scanner_.is_row = [this](std::string_view comment) { return is_row(comment); };
    }
  }

  std::vector<column> read() {
    while (scanner_.next_row()) {
      if (scanner_.line() < plan_.first_data_line) continue;
      result_.origins.add_line(scanner_.line(), plan_.is_list ? read_items() : read_table_row());
    }
    if (!grouped_.empty() && !is_surely_split_ && (rows_ > 1 || !plan_.header.empty())) {
      throw input_error(grouped_);
    }
    std::vector<column> values;
    for (picked_column& picked : std::span(columns_).first(is_matrix_ ? 1 : columns_.size())) {
      if (!picked.is_key || keys_.all_numbers()) picked.marks.check(file_);
      if (picked.numbers.loses_digits()) throw input_error(picked.long_integer);
      if (!picked.is_key) values.push_back(std::move(picked.numbers.values));
    }
    return values;
  }

 private:
  /// A comment that fits the table, as "# of cats,5" does, may be one of its rows.
  bool is_row(std::string_view comment) {
    if (scanner_.line() < plan_.first_data_line || request_.comments == rows_to::skip) return false;
    source line(file_, comment);
    const sample cut = take_sample(line, request_, plan_.separator, comment_style::none);
    if (cut.usual_fields < plan_.width || cut.rows[0].cells.size() > plan_.width) return false;
    const auto is_number = [&](std::size_t i) { return looks_like_number(cut.rows[0].at(i)); };
    // A row that starts with a number and is commented out, as "# 1,5" is, can be nothing else.
    const bool is_struck_out = looks_like_number(trim(cut.rows[0].at(0).substr(1)));
    if (is_struck_out || !std::ranges::all_of(plan_.picked.values, is_number)) return false;
    if (request_.comments == rows_to::keep) return true;
    scanner_.fail(quote(comment) + " may be a comment or a row; give --comments skip or keep");
  }

  /// For a row that `label` marks as a total. Throws unless --totals says what to do.
  bool skips_total(std::string_view label) {
    constexpr std::size_t max_warnings = 10;
    if (!request_.totals) {
      scanner_.fail(quote(label) + " may add up other rows; give --totals skip or --totals keep");
    }
    if (request_.totals == rows_to::skip && result_.warnings.size() < max_warnings) {
      result_.warnings.push_back(
          at_line(file_, scanner_.line(), "skipped " + quote(label) + " as a total"));
    }
    return request_.totals == rows_to::skip;
  }

  [[nodiscard]] bool is_skipped(const picked_column& picked, std::string_view text) const {
    return request_.skip_empty &&
           (text.empty() || ((!picked.is_key || plan_.number_keys) && marks_missing_value(text)));
  }

  /// Returns how many items the row of a list gave.
  std::uint64_t read_items() {
    const bool single_row = plan_.separator != blanks && plan_.separator != whole_lines;
    picked_column& picked = columns_.front();
    std::uint64_t items = 0;
    bool after_empty = false;  // empty cells at the row's end are only trailing separators
    std::string& line = picked.text;
    line.clear();
    for (bool is_first = true; scanner_.row_has_more();) {
      const cell item = scanner_.next_cell();
      after_empty = after_empty || item.text.empty();
      if (item.text.empty() && (single_row || !item.quoted)) continue;
      if (is_first && ++rows_ > 1 && single_row) {
        scanner_.fail("a second row follows one that is too long for a table; give --column");
      }
      if (std::exchange(is_first, false) && !picked.is_key && labels_a_total(item.text) &&
          skips_total(item.text)) {
        return 0;
      }
      if (after_empty && !request_.skip_empty) {
        scanner_.fail(
            fmt::format("value {} is empty; give --skip-empty to leave it out", items + 1));
      }
      if (!is_surely_split_ && (!line.empty() || scanner_.row_has_more())) join(line, item.text);
      if (is_skipped(picked, item.text)) continue;
      add(picked, item);
      ++items;
    }
    if (items > 1 && !is_surely_split_) judge_joined(line);
    return items;
  }

  // The items of a list may be the parts of one number, as in "1 200", unless some line shows that
  // they are not. A list of one line is never doubted.

  void join(std::string& line, std::string_view item) {
    constexpr std::size_t longest_grouped_number = 26;
    if (!line.empty()) line += plan_.separator;
    is_surely_split_ = line.append(item).size() > longest_grouped_number;
  }

  void judge_joined(const std::string& line) {
    is_surely_split_ = request_.thousands || request_.separator || !looks_like_number(line);
    if (!grouped_.empty()) return;
    grouped_ = at_line(file_, scanner_.line(),
                       fmt::format("{} may be one number or several; give {}, or --thousands none",
                                   quote(line), advice_on_marks(line)));
  }

  /// Returns how many items the row gave to each result: none if it is left out.
  std::uint64_t read_table_row() {
    const std::size_t width = collect_cells();
    if (width == 0) return 0;
    ++rows_;
    const auto lacks = [&](const auto& picked) { return is_skipped(picked, picked.text); };
    const bool is_left_out = std::ranges::any_of(columns_, lacks);
    if (!total_.empty() && !is_left_out && skips_total(total_)) return 0;
    // Spaces cannot mark an empty cell, so nothing says which one a short row lacks.
    const bool is_short = (plan_.separator == blanks && width < plan_.width) ||
                          (takes_all_columns(request_) && fields_ < plan_.width);
    if (width > plan_.width || is_short) {
      const char* const advice =
          is_short || is_matrix_ ? "" : "; put quotes around a cell that holds the separator";
      scanner_.fail(fmt::format("the row has {} cell{} and the table {}{}", width,
                                width == 1 ? "" : "s", plan_.width, advice));
    }
    if (is_left_out) return 0;
    for (const picked_column& picked : columns_) {
      if (!picked.text.empty()) continue;
      scanner_.fail(fmt::format("{}the {} is empty; give --skip-empty to leave out {}",
                                label(picked), picked.is_key ? "key" : "value",
                                is_matrix_ ? "the whole row" : "such rows"));
    }
    for (picked_column& picked : columns_) add(picked, {picked.text, picked.quoted});
    return is_matrix_ ? columns_.size() : 1;
  }

  /// Keeps the row's picked cells. Returns its width, up to the last cell that is not empty.
  std::size_t collect_cells() {
    for (picked_column& picked : columns_) picked.text.clear();
    total_.clear();
    const bool has_labels = plan_.width > 1 || !columns_.front().is_key;
    std::size_t width = 0;
    auto next = from_left_.begin();
    for (fields_ = 0; scanner_.row_has_more();) {
      const std::size_t index = fields_++;
      const cell current = scanner_.next_cell();
      // A lone column has no separator to mark an empty cell, so programs write "" there.
      if (current.text.empty() && (plan_.width > 1 || index > 0 || !current.quoted)) continue;
      const bool is_label = width == 0 || index == plan_.picked.key;
      if (has_labels && (is_label ? labels_a_total(current.text) : is_total(current.text))) {
        total_ = current.text;
      }
      width = index + 1;
      if (index < plan_.first_column && total_.empty()) {
        scanner_.fail(quote(current.text) + " stands to the left of the table");
      }
      for (; next != from_left_.end() && (*next)->index <= index; ++next) {
        if ((*next)->index != index) continue;
        (*next)->text = current.text;
        (*next)->quoted = current.quoted;
      }
    }
    return width;
  }

  void add(picked_column& picked, const cell& value) {
    // A matrix is one array, with one type and one decimal mark. Its first column keeps it all.
    picked_column& kept = is_matrix_ ? columns_.front() : picked;
    const std::string_view number = kept.marks.respell(value, scanner_.line());
    if (picked.is_key) {
      if (!keys_.add(value.text, number)) scanner_.fail(label(picked) + not_utf8(value.text));
      return;
    }
    const parse_status status = kept.numbers.add(number);
    if (status != parse_status::ok) refuse(picked, value.text, status);
    if (kept.long_integer.empty() && kept.numbers.has_long_integer) {
      kept.long_integer =
          at_line(file_, scanner_.line(),
                  fmt::format("{}{} would be rounded, as the column does not fit i64; give --type "
                              "u64, or --type f64 to round",
                              label(picked), quote(value.text)));
    }
  }

  [[noreturn]] void refuse(const picked_column& picked, std::string_view text,
                           parse_status status) const {
    const std::string cause = label(picked) + explain(status, text, type_of(picked.numbers.values));
    if (status == parse_status::does_not_fit) scanner_.fail(cause);
    if (marks_missing_value(text)) {
      scanner_.fail(cause + "; give --skip-empty to leave " +
                    (is_matrix_ ? "out the whole row" : "it out"));
    }
    if (looks_like_number(text) && request_.thousands)
      scanner_.fail(cause + " with this --thousands");
    if (looks_like_number(text)) scanner_.fail(cause + "; give " + advice_on_marks(text));
    if (rows_ == 1 && takes_all_columns(request_) && plan_.width > 1 && is_name(text) &&
        (!plan_.header.empty() || &picked == &columns_.front())) {
      scanner_.fail(cause + "; give --column for each column of numbers");
    }
    if (rows_ > 1 || request_.header == false) scanner_.fail(cause);
    if (plan_.header.empty()) scanner_.fail(cause + "; if the line is a header, give --header");
    if (has_bare_number(text)) scanner_.fail(cause);
    scanner_.fail(cause + "; pick another with --column, or give --skip-units if it is a unit");
  }

  /// How a message about a cell starts.
  [[nodiscard]] std::string label(const picked_column& picked) const {
    if (plan_.width == 1) return "";
    const bool named = picked.index < plan_.header.size() && !plan_.header[picked.index].empty();
    return fmt::format("in column {}, ", named ? quote(plan_.header[picked.index])
                                               : std::to_string(picked.index + 1));
  }

  const std::string& file_;
  cell_scanner scanner_;
  const layout& plan_;
  const read_request& request_;
  key_builder& keys_;
  input& result_;
  bool is_matrix_;
  std::vector<picked_column> columns_;
  std::vector<picked_column*> from_left_;
  std::size_t fields_ = 0;  // of the current row, with the empty ones
  std::uint64_t rows_ = 0;  // that are not empty, the current one too
  std::string total_;       // the cell that marks the current row as a total, if one does
  std::string grouped_;     // the error, should every line of several items look like one number
  bool is_surely_split_ = false;
};

}  // namespace

std::vector<column> read_text(source& text, const layout& plan, const read_request& request,
                              key_builder& keys, input& result) {
  return text_reader(text, plan, request, keys, result).read();
}

}  // namespace scanlab::cli
