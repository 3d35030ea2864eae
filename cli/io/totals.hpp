// The words with which spreadsheets and reports mark a row that adds up others.
#pragma once

#include <array>
#include <string_view>

#include "cli/io/number.hpp"

namespace scanlab::cli {

/// Whether the whole cell is such a word, in any letter case, with or without a colon.
inline bool is_total(std::string_view cell) {
  static constexpr std::array<std::string_view, 15> words = {
      "ИТОГО",  "total", "totals", "subtotal",       "sub-total", "grand total", "sum", "totale",
      "totaal", "summe", "gesamt", "gesamtergebnis", "Итого",     "合计",        "合計"};
  return is_among(cell.substr(0, cell.size() - cell.ends_with(':')), words);
}

/// A row's label may also start or end with one, as "Total 2024" and "North Total" do.
inline bool labels_a_total(std::string_view cell) {
  if (cell.empty() || (is_digit(cell.front()) && is_digit(cell.back()))) return false;
  if (cell == "All") return true;  // The margin of a pivot table in pandas.
  return is_total(cell.substr(0, cell.find(' '))) || is_total(cell.substr(cell.rfind(' ') + 1));
}

}  // namespace scanlab::cli
