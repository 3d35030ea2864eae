// Lets a command that can use only a short input, as `show` can, have the readers cut a long one.
#pragma once

#include <cstddef>
#include <string>

#include "cli/io/matrix_market.hpp"
#include "cli/io/read.hpp"
#include "cli/text/text_buffer.hpp"

namespace scanlab::cli {

/// The limit holds while this exists.
class input_limit {
 public:
  input_limit(std::size_t items, std::size_t text_bytes);
  input_limit(const input_limit&) = delete;
  input_limit& operator=(const input_limit&) = delete;
  ~input_limit();

  /// Such as "the first 32 of its 1000 rows". Empty if nothing was cut.
  [[nodiscard]] const std::string& kept() const { return kept_; }

  // For the readers. Each does nothing if there is no limit.
  static void apply(input& table);
  static void apply(csr_matrix& matrix);
  /// Cuts after a space or a line's end if there is one, and ends the last line.
  static void apply(text_buffer& buffer);

 private:
  /// Keeps the top left corner.
  void cut(std::vector<column>& matrices, matrix_shape& shape, row_origins& origins);
  void note(std::size_t kept, std::size_t all, const char* unit);

  std::size_t items_;
  std::size_t text_bytes_;
  std::string kept_;
};

}  // namespace scanlab::cli
