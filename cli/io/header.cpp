#include "cli/io/header.hpp"

#include <algorithm>
#include <span>

#include "cli/io/number.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

bool is_other_than_year(std::string_view cell) {
  const bool is_year = cell.size() == 4 && is_integer_spelling(cell) && cell >= "19" && cell < "21";
  return !is_year && looks_like_number(cell);
}

/// Whether such a text stands above a number, as a name does above its column.
bool heads(const sample_row& upper, const sample_row& lower, bool (*is_such)(std::string_view)) {
  for (std::size_t i = 0; i < upper.cells.size(); ++i) {
    if (is_such(upper.at(i)) && looks_like_number(lower.at(i))) return true;
  }
  return false;
}

/// Whether the row ends as a series of periods does: "1850,1860" or "202401,202402".
bool ends_in_periods(const sample_row& row) {
  std::int64_t last = 0;
  std::int64_t before = 0;
  return row.cells.size() > 2 && parse_number(row.cells.back(), last) == parse_status::ok &&
         parse_number(row.cells.end()[-2], before) == parse_status::ok && before >= 1000 &&
         last > before && last - before <= 10;
}

/// For columns without names, pandas writes ",0" above an index, and else "0,1,2".
bool has_counts_for_names(const sample_row& row, const sample_row& next) {
  if (row.at(0).empty()) return row.numbers > 0 && !next.at(0).empty();
  if (is_word(row.at(0))) return ends_in_periods(row) && !ends_in_periods(next);
  return row.at(0) == "0" && row.at(1) == "1" && (row.fields == 2 || row.at(2) == "2") &&
         !std::ranges::all_of(next.cells, is_integer_spelling);
}

}  // namespace

bool is_word(std::string_view cell) {
  return !cell.empty() && !looks_like_number(cell) && !marks_missing_value(cell);
}

bool is_name(std::string_view cell) { return is_word(cell) && !has_bare_number(cell); }

bool is_title(const sample& table, std::size_t index) {
  const auto rows = std::span(table.rows).subspan(index);
  if (rows.size() < 2) return false;
  const bool is_above_header =
      has_years_for_names(table, index + 1) ||
      (rows.size() > 2 && rows[1].numbers == 0 && heads(rows[1], rows[2], is_word));
  const bool is_odd = rows[0].fields != table.usual_fields;
  if (rows[0].numbers > 0) {  // "Report 2024"
    return is_above_header && table.gap_below(index) && is_word(rows[0].at(0)) &&
           std::ranges::none_of(rows[0].cells, is_other_than_year);
  }
  return rows[0].cells.size() < table.widest(table.usual_fields) ||
         (is_odd && table.separator == blanks) ||
         (is_above_header && (is_odd || table.gap_below(index)));
}

bool has_years_for_names(const sample& table, std::size_t top) {
  const sample_row& row = table.rows[top];
  if (row.fields == 1 || std::ranges::any_of(row.cells, is_other_than_year)) return false;
  for (const sample_row& lower : std::span(table.rows).subspan(top + 1)) {
    for (std::size_t i = 0; i < lower.cells.size(); ++i) {
      if (is_other_than_year(lower.at(i)) && looks_like_number(row.at(i))) return true;
    }
  }
  return false;
}

row_role role_of(const sample& table, std::size_t top, const selection& picked) {
  const sample_row& row = table.rows[top];
  const auto below = std::span(table.rows).subspan(top + 1);
  const bool has_years = has_years_for_names(table, top);
  if (std::ranges::any_of(picked.values, [&](std::size_t i) { return is_name(row.at(i)); })) {
    return row.numbers == 0 || has_years ? row_role::header : row_role::either;
  }
  const sample_row next = below.empty() ? sample_row() : below.front();
  if (heads(row, next, is_name)) {
    const bool is_sure = row.numbers == 0 && (row.fields > 1 || table.holds_numbers(0, top + 1));
    return is_sure ? row_role::header : row_role::either;
  }
  if (has_years || has_counts_for_names(row, next)) return row_role::either;
  if (!picked.values.empty() || !picked.key || row.numbers > 0) return row_role::data;
  // Among words alone, the first is surely data only if it comes again.
  const std::string_view key = row.at(*picked.key);
  const auto repeats = [&](const sample_row& lower) { return lower.at(*picked.key) == key; };
  return !is_word(key) || std::ranges::any_of(below, repeats) ? row_role::data : row_role::either;
}

}  // namespace scanlab::cli
