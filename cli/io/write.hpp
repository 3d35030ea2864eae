// Writes a result: as rows of tab-separated text, or as a .npy array (docs/files.md).
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/io/column.hpp"

namespace scanlab::cli {

/// One column of a result. It points to its data, and owns nothing.
struct output_field {
  const column* numbers = nullptr;
  /// If there are any, the numbers are indices into them, as in a key_column.
  std::span<const std::string> names = {};
};

/// Writes fields of equal length side by side, to standard output if `path` is empty or "-". A
/// path that ends in ".npy" gets an array. Throws what output_file throws.
void write_rows(const std::vector<output_field>& fields, const std::string& path);

/// Writes a row of the matrix on each line, or an array of its shape.
void write_matrix(const column& items, const matrix_shape& shape, const std::string& path);

/// Writes `rows` rows that differ in length, and so only as text. `cells_of` gives each row's.
void write_ragged_rows(std::size_t rows,
                       const std::function<std::vector<std::string>(std::size_t)>& cells_of,
                       const std::string& path);

}  // namespace scanlab::cli
