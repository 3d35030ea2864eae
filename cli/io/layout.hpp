// Works out from a text's first rows how to read all of it: as a list or as a table, where the
// data starts below titles and header, and which columns are wanted. docs/files.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/io/cell_scanner.hpp"
#include "cli/io/read.hpp"
#include "cli/io/selection.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {

struct layout {
  char separator = blanks;
  comment_style comments = comment_style::none;
  std::uint64_t first_data_line = 1;
  bool is_list = false;          ///< every cell is an item, whatever its row
  std::size_t width = 1;         ///< of a table: no row may have a value further right
  std::size_t first_column = 0;  ///< of a matrix: nor further left
  selection picked;
  bool number_keys = false;         ///< so NA among the keys is a missing one, and not Namibia
  std::vector<std::string> header;  ///< empty if there is none
  std::vector<std::string> warnings;
};

/// Consumes nothing. Returns nothing if the text has no rows.
std::optional<layout> find_layout(source& text, const read_request& request);

}  // namespace scanlab::cli
