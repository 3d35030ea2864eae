// A Matrix Market file is a banner, a line of sizes, and then the entries: "row column value" in
// coordinate format, or the values alone, column by column, in array format. A symmetric file
// holds one triangle. See https://math.nist.gov/MatrixMarket/formats.html.
#include "cli/io/matrix_market.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <numeric>
#include <utility>

#include "cli/io/cell_scanner.hpp"
#include "cli/io/number.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

constexpr std::int64_t max_side = std::numeric_limits<std::int32_t>::max();
/// Every row and column costs memory, with or without entries. Past this many, the file must hold
/// entries in proportion, so that a few bytes cannot claim gigabytes.
constexpr std::int64_t max_free_side = std::int64_t{1} << 24;
constexpr std::int64_t max_side_per_entry = 16;

struct entry {
  std::int32_t row;
  std::int32_t column;
  double value;
};

/// Counts the entries of each row, and scans the counts, to sort the entries by row.
std::vector<entry> sort_by_row(const std::vector<entry>& entries, std::vector<std::int64_t>& ends) {
  for (const entry& item : entries) ++ends[item.row];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::int64_t{0});
  std::vector<entry> sorted(entries.size());
  for (const entry& item : entries) sorted[ends[item.row]++] = item;
  return sorted;
}

csr_matrix compress(std::int64_t rows, std::int64_t columns, std::vector<entry> entries) {
  csr_matrix matrix{rows, columns, std::vector<std::int64_t>(rows + 1), {}, {}};
  // Until a row is compressed, its offset holds where it ends among the sorted entries.
  entries = sort_by_row(entries, matrix.row_offsets);
  matrix.column_indices.reserve(entries.size());
  matrix.values.reserve(entries.size());

  const auto by_column = [](const entry& a, const entry& b) { return a.column < b.column; };
  auto first = entries.begin();
  for (std::int64_t& offset : matrix.row_offsets) {
    const auto last = entries.begin() + std::exchange(offset, std::ssize(matrix.values));
    // Stable, so that duplicates are summed in the file's order.
    if (!std::is_sorted(first, last, by_column)) std::stable_sort(first, last, by_column);
    for (std::int32_t previous = -1; first != last; previous = (first++)->column) {
      if (first->column == previous) {
        matrix.values.back() += first->value;
      } else {
        matrix.column_indices.push_back(first->column);
        matrix.values.push_back(first->value);
      }
    }
  }
  return matrix;
}

class matrix_reader {
 public:
  matrix_reader(source& text, std::optional<number_type> type)
      : scanner_(text, blanks, comment_style::none), type_(type) {}

  csr_matrix read() {
    read_banner();
    scanner_.set_comments(comment_style::percent);
    read_sizes();
    if (is_array_) {
      read_array();
    } else {
      read_coordinates();
    }
    if (scanner_.next_row()) {
      scanner_.fail(fmt::format("there are more entries than the {} that line {} calls for",
                                claimed_, sizes_line_));
    }
    return compress(rows_, columns_, std::move(entries_));
  }

 private:
  std::string_view word(std::string_view what) {
    if (!scanner_.row_has_more()) scanner_.fail(fmt::format("the {} is missing", what));
    return scanner_.next_cell().text;
  }

  void end_line(std::string_view what) {
    if (!scanner_.row_has_more()) return;
    const std::string_view extra = scanner_.next_cell().text;
    if (!extra.starts_with('%'))
      scanner_.fail(fmt::format("{} follows the {}", quote(extra), what));
  }

  std::string keyword(std::string_view what, std::initializer_list<std::string_view> choices) {
    const std::string_view typed = word(what);
    std::string found = fold_case(typed);
    if (std::find(choices.begin(), choices.end(), found) != choices.end()) return found;
    scanner_.fail(fmt::format("the {} {} is not supported, only: {}", what, quote(typed),
                              fmt::join(choices.begin(), choices.end(), ", ")));
  }

  void read_banner() {
    scanner_.next_row();
    if (const std::string_view first = word("banner"); !fold_case(first).ends_with("market")) {
      scanner_.fail(quote(first) + " is not %%MatrixMarket and then a plain space");
    }
    keyword("object", {"matrix"});
    is_array_ = keyword("format", {"coordinate", "array"}) == "array";
    const std::string values =
        keyword("field", {"real", "double", "integer", "unsigned-integer", "pattern"});
    is_integer_ = values.ends_with("integer");
    is_pattern_ = values == "pattern";
    const std::string mirror =
        keyword("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
    is_mirrored_ = mirror != "general";  // With no complex values, Hermitian is symmetric.
    is_skew_ = mirror == "skew-symmetric";
    end_line("banner");
    if (is_array_ && is_pattern_) scanner_.fail("an array cannot be a pattern");
  }

  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most) {
    const std::string_view text = word(what);
    std::int64_t value = 0;
    if (parse_number(text, value) == parse_status::ok && value >= least && value <= most) {
      return value;
    }
    scanner_.fail(fmt::format("the {} is {}, and must be a whole number from {} to {}{}", what,
                              quote(text), least, most == max_side ? "the limit of " : "", most));
  }

  void read_sizes() {
    if (!scanner_.next_row()) scanner_.fail("the file ends before the line of sizes");
    sizes_line_ = scanner_.line();
    rows_ = integer("number of rows", 0, max_side);
    columns_ = integer("number of columns", 0, max_side);
    claimed_ = is_mirrored_ ? rows_ * (is_skew_ ? rows_ - 1 : rows_ + 1) / 2 : rows_ * columns_;
    if (!is_array_) claimed_ = integer("number of entries", 0, INT64_MAX);
    end_line("sizes");
    if (is_mirrored_ && rows_ != columns_) {
      scanner_.fail(fmt::format("a symmetric matrix must be square, and this one is {} by {}",
                                rows_, columns_));
    }
    const std::int64_t side = std::max(rows_, columns_);
    if (side > max_free_side && side / max_side_per_entry > claimed_) {
      scanner_.fail(
          fmt::format("{} by {} with {} entries is past the limit: above {} rows or "
                      "columns, a matrix needs one entry for every {} of them",
                      rows_, columns_, claimed_, max_free_side, max_side_per_entry));
    }
  }

  void next_entry_line() {
    if (scanner_.next_row()) return;
    scanner_.fail(fmt::format("the file ends after {} of the {} entries that line {} calls for",
                              held_, claimed_, sizes_line_));
  }

  double value() {
    if (is_pattern_) return 1;
    const std::string_view text = word("value");
    double result = 0;
    parse_status status = parse_number(text, result);
    if (status == parse_status::not_a_number) {
      std::string respelled(text);  // Fortran writes 1.5D+02
      const std::size_t exponent = respelled.find_first_of("dD");
      if (exponent != std::string::npos) respelled[exponent] = 'e';
      status = parse_number(respelled, result);
    }
    if (status == parse_status::ok && type_ == number_type::f32 && !fits<float>(result)) {
      status = parse_status::does_not_fit;
    }
    if (status != parse_status::ok)
      scanner_.fail(explain(status, text, type_.value_or(number_type::f64)));
    if (is_integer_ && !type_ && is_long_integer(text)) {
      scanner_.fail(quote(text) + " would be rounded; give --type f64 to round");
    }
    if (is_integer_ && (std::isinf(result) || result != std::trunc(result))) {
      scanner_.fail(quote(text) + " is not an integer, as the banner says the values are");
    }
    return result;
  }

  void add(std::int64_t row, std::int64_t column, double value) {
    const entry item{static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), value};
    entries_.push_back(item);
    ++held_;
    if (is_mirrored_ && row != column) {
      entries_.push_back({item.column, item.row, is_skew_ ? -value : value});
    } else if (is_skew_ && value != 0) {
      scanner_.fail("a skew-symmetric matrix has only zeros on its diagonal");
    }
  }

  void read_coordinates() {
    while (held_ < claimed_) {
      next_entry_line();
      const std::int64_t row = integer("row", 1, rows_) - 1;
      const std::int64_t column = integer("column", 1, columns_) - 1;
      add(row, column, value());
      end_line(is_pattern_ ? "column, and a pattern has no values" : "value");
    }
  }

  void read_array() {
    for (std::int64_t column = 0; held_ < claimed_; ++column) {
      const std::int64_t first_row = is_mirrored_ ? column + (is_skew_ ? 1 : 0) : 0;
      for (std::int64_t row = first_row; row < rows_; ++row) {
        next_entry_line();
        add(row, column, value());
        // Several values on a line are likely a row, which would be read transposed.
        end_line("value, and an array has one value a line, column by column");
      }
    }
  }

  cell_scanner scanner_;
  std::optional<number_type> type_;
  bool is_array_ = false;
  bool is_integer_ = false;
  bool is_pattern_ = false;
  bool is_mirrored_ = false;
  bool is_skew_ = false;
  std::uint64_t sizes_line_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t claimed_ = 0;  // entries by the line of sizes; never used to allocate
  std::int64_t held_ = 0;     // entries read, without their mirror images
  std::vector<entry> entries_;
};

}  // namespace

bool is_matrix_market(source& text) {
  constexpr std::size_t reach = 256;
  const std::string start = fold_case(text.peek(reach).substr(0, reach));
  const std::size_t first = std::min(start.find_first_not_of(" \t\r\n"), start.size());
  const std::string_view banner = std::string_view(start).substr(first);
  // Written with printf, the banner loses one of its percent signs.
  return banner.starts_with("%%matrixmarket") || banner.starts_with("%matrixmarket");
}

csr_matrix read_matrix_market(source& text, std::optional<number_type> type) {
  if (!is_matrix_market(text)) {
    throw input_error(at_line(text.name(), 1,
                              "this is not a Matrix Market file, which starts with a banner such "
                              "as \"%%MatrixMarket matrix coordinate real general\""));
  }
  return matrix_reader(text, type).read();
}

}  // namespace scanlab::cli
