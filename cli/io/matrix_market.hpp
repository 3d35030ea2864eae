// Reads a Matrix Market file into compressed sparse rows.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cli/io/column.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {

/// Within a row the columns rise, and none comes twice.
struct csr_matrix {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::int64_t> row_offsets;     ///< rows + 1 of them
  std::vector<std::int32_t> column_indices;  ///< from 0
  std::vector<double> values;
};

/// Whether a file that is decoded as text starts with the format's banner. Consumes nothing.
bool is_matrix_market(source& text);

/// Throws input_error, also for a value that does not fit `type`, and without one for an integer
/// that f64 would round.
csr_matrix read_matrix_market(source& text, std::optional<number_type> type);

}  // namespace scanlab::cli
