#include "cli/algorithms/input_limit.hpp"

#include <algorithm>

#include "cli/solve/numbers.hpp"

namespace scanlab::cli {
namespace {

input_limit* limit_in_force = nullptr;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

input_limit::input_limit(std::size_t items, std::size_t text_bytes)
    : items_(items), text_bytes_(text_bytes) {
  limit_in_force = this;
}

input_limit::~input_limit() { limit_in_force = nullptr; }

void input_limit::note(std::size_t kept, std::size_t all, const char* unit) {
  kept_ += (kept_.empty() ? "the first " : " and the first ") + std::to_string(kept) + " of its " +
           std::to_string(all) + " " + unit;
}

void input_limit::cut(std::vector<column>& matrices, matrix_shape& shape, row_origins& origins) {
  constexpr std::size_t wanted_rows = 4;
  const std::size_t width =
      std::min(shape.width, items_ / std::clamp<std::size_t>(shape.rows, 1, wanted_rows));
  const std::size_t rows = std::min(shape.rows, items_ / std::max<std::size_t>(width, 1));
  const auto keep_corner = [&](auto& items) {
    for (std::size_t i = 0; i < rows * width; ++i)
      items[i] = items[i / width * shape.width + i % width];
    items.resize(rows * width);
  };
  for (column& each : matrices) std::visit(keep_corner, each);
  if (rows < shape.rows) note(rows, shape.rows, "rows");
  if (width < shape.width) note(width, shape.width, "columns");
  origins.keep_left(width, shape.width);
  shape.rows = rows;
  shape.width = width;
}

void input_limit::apply(input& table) {
  if (limit_in_force == nullptr) return;
  const std::size_t most = limit_in_force->items_;
  if (table.matrix) return limit_in_force->cut(table.values, *table.matrix, table.origins);
  const std::size_t rows = size_of(table.keys ? table.keys->numbers : table.values.at(0));
  if (rows <= most) return;
  if (table.keys) shorten(table.keys->numbers, most);
  for (column& values : table.values) shorten(values, most);
  limit_in_force->note(most, rows, "items");
}

void input_limit::apply(csr_matrix& matrix) {
  if (limit_in_force == nullptr) return;
  const auto most = static_cast<std::int64_t>(limit_in_force->items_);
  const std::size_t entries = matrix.values.size();
  // The vector is read next, and needs an item for every column.
  limit_in_force->items_ = std::max<std::size_t>(most, matrix.columns);
  // Up to the row in which the entries run out.
  const std::int64_t filled =
      std::ranges::upper_bound(matrix.row_offsets, most) - matrix.row_offsets.begin();
  if (const std::int64_t rows = std::min(filled, most); rows < matrix.rows) {
    limit_in_force->note(rows, matrix.rows, "rows");
    matrix.rows = rows;
    matrix.row_offsets.resize(rows + 1);
  }
  matrix.row_offsets.back() = std::min(matrix.row_offsets.back(), most);
  matrix.values.resize(matrix.row_offsets.back());
  matrix.column_indices.resize(matrix.values.size());
  if (matrix.values.size() < entries)
    limit_in_force->note(matrix.values.size(), entries, "entries");
}

void input_limit::apply(text_buffer& buffer) {
  const std::string_view text = buffer.view();
  if (limit_in_force == nullptr || text.size() <= limit_in_force->text_bytes_) return;
  std::size_t end = limit_in_force->text_bytes_ - 1;
  if (const std::size_t gap = text.find_last_of(" \n", end); gap != std::string::npos) end = gap;
  while (end > 0 && continues_character(text[end])) --end;
  limit_in_force->note(end, text.size(), "bytes");
  buffer.shorten(end);
  buffer.append("\n");
}

}  // namespace scanlab::cli
