// Which columns of a table an algorithm gets: those named by --column and --key, and, where the
// table has just as many columns as the algorithm takes, the others in their order.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/io/column.hpp"
#include "cli/io/read.hpp"

namespace scanlab::cli {

struct table_outline {
  std::string file;
  std::vector<std::string> top_row;  ///< one text a column, which may be its name, or empty
  std::vector<std::size_t> in_use;   ///< the columns that are not empty throughout
};

/// Columns, counted from 0.
struct selection {
  std::optional<std::size_t> key;
  std::vector<std::size_t> values;
  bool by_name = false;  ///< so the top row is a header
};

/// Whether a plain list will do: one column is wanted, and none is picked.
bool accepts_list(const read_request& request);

/// Whether every column is wanted: it is a matrix, and none is picked.
bool takes_all_columns(const read_request& request);

/// The column from 0, if `option` is the number of one of so many.
std::optional<std::size_t> column_numbered(std::string_view option, std::size_t columns);

/// The columns that `name` stands for, whatever its letter case.
std::vector<std::size_t> columns_named(std::string_view name, const std::vector<std::string>& row);

/// Throws an input_error that lists the columns, if the request does not settle the choice.
selection select_columns(const read_request& request, const table_outline& table);

}  // namespace scanlab::cli
