// Reads the columns that an algorithm needs from lists, tables and .npy files (docs/files.md).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/io/column.hpp"
#include "cli/io/row_origins.hpp"

namespace scanlab::cli {

/// What an algorithm takes.
enum class input_shape : std::uint8_t {
  values,           ///< one column of numbers
  two_values,       ///< two columns of numbers of one type
  keyed_values,     ///< keys and numbers
  values_or_keyed,  ///< keyed_values if --key is given or the table has two columns, else values
  keys,             ///< one column of numbers or text; it is the one that --column and --type mean
  matrix,           ///< the numbers of all columns, or of those picked, one row after another
  two_matrices,     ///< two files of one shape and one type
};

/// What to do with rows that may not be data.
enum class rows_to : std::uint8_t { skip, keep };

struct read_request {
  input_shape shape = input_shape::values;
  std::vector<std::string> files;    ///< read one after another; none, or "-", is standard input
  std::vector<std::string> columns;  ///< --column: names, or numbers from 1
  std::optional<std::string> key;    ///< --key, for the shapes that have values too
  std::optional<number_type> type;   ///< --type
  bool skip_empty = false;           ///< --skip-empty
  bool skip_units = false;           ///< --skip-units
  // Without these, a file that leaves the matter in doubt is refused.
  std::optional<std::string> encoding;  ///< --encoding
  std::optional<char> separator;        ///< --separator
  std::optional<bool> header;           ///< --header, --no-header
  std::optional<char> thousands;        ///< --thousands, where none is no_mark
  std::optional<rows_to> totals;        ///< --totals
  std::optional<rows_to> comments;      ///< --comments
};

/// All columns have the same length.
struct input {
  std::optional<key_column> keys;
  std::vector<column> values;  ///< two for two_values and two_matrices, none for keys, else one
  std::optional<matrix_shape>
      matrix;  ///< If the values are matrices. Then each item has an origin.
  row_origins origins;
  /// The titles and totals that were skipped, for standard error.
  std::vector<std::string> warnings;
};

/// Throws input_error.
input read_input(const read_request& request);

}  // namespace scanlab::cli
