// The first rows of a text, cut into cells, from which its dialect and layout are worked out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/io/cell_scanner.hpp"
#include "cli/io/read.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {

inline constexpr std::string_view known_separators = "\t;,|: ";

/// A row that is not empty.
struct sample_row {
  std::uint64_t line = 0;
  std::vector<std::string> cells;  ///< up to the last one that is not empty
  std::size_t fields = 0;          ///< with the empty cells after that
  std::size_t numbers = 0;         ///< how many of the cells are numbers

  /// The cells, joined.
  [[nodiscard]] std::string text(char separator) const;
  /// Empty past the row's end.
  [[nodiscard]] std::string_view at(std::size_t index) const {
    return index < cells.size() ? cells[index] : std::string_view();
  }
};

struct sample {
  char separator = blanks;
  comment_style comments = comment_style::none;
  std::vector<sample_row> rows;
  std::size_t usual_fields = 0;  ///< in a row; of two counts as common, the one that comes later
  std::uint64_t first_line = 1;  ///< 2 below a line such as "sep=;"
  std::string error;             ///< what ended the sample early, if anything did
  bool is_cut = false;           ///< by the limit on its bytes

  /// How many cells are in use among the rows from `first` on that have this many fields.
  [[nodiscard]] std::size_t widest(std::size_t fields, std::size_t first = 0) const;
  /// Whether a column has numbers from row `first` on, and beside them only missing values.
  [[nodiscard]] bool holds_numbers(std::size_t index, std::size_t first) const;
  /// Whether some row has several numbers, and nothing else.
  [[nodiscard]] bool has_row_of_numbers() const;
  [[nodiscard]] bool gap_below(std::size_t index) const {
    return index + 1 < rows.size() && rows[index + 1].line > rows[index].line + 1;
  }
};

/// Consumes nothing.
sample take_sample(source& text, const read_request& request, char separator,
                   comment_style comments);

/// The sample by the separator that is declared, or else by the one that explains the most rows:
/// tab, semicolon, comma, or `blanks` if the text is no table of those.
sample take_best_sample(source& text, const read_request& request);

}  // namespace scanlab::cli
