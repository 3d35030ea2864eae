// NumPy's .npy format: a magic string, a header that is a Python dictionary, and the raw items.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "cli/io/column.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {

/// A binary file's table. An array of one dimension is a table of one column.
struct array_table {
  column items;
  std::uint64_t rows = 0;
  std::uint64_t columns = 1;
  bool by_columns = false;  ///< Fortran's order
  bool is_flat = false;     ///< It has fewer than two dimensions.
};

bool is_npy(source& file);

array_table read_npy(source& file);

/// All that precedes the items of an array in C's order and this machine's byte order.
std::string npy_header(number_type type, const matrix_shape& shape);

}  // namespace scanlab::cli
