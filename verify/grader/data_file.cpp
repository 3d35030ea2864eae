#include "verify/grader/data_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "cli/io/matrix_market.hpp"
#include "cli/io/npy.hpp"
#include "cli/io/read.hpp"
#include "verify/files/choice.hpp"

namespace scanlab::grader {
namespace {

any_number number_in(const cli::column& values, std::size_t index) {
  return std::visit([&](const auto& items) { return any_number(items[index]); }, values);
}

item_list pack_column(const item_type& type, const cli::column& values) {
  return pack_items(type, cli::size_of(values),
                    [&](std::size_t i) { return number_in(values, i); });
}

item_list raw_items(source& file, const item_type& type) {
  const std::string_view bytes = file.peek(most_array_bytes + 1);
  if (bytes.size() > most_array_bytes) throw input_error("it has more than 128 MiB");
  if (bytes.size() % type.bytes != 0) {
    throw input_error(fmt::format("its {} bytes are no multiple of {}, the size of {}",
                                  bytes.size(), type.bytes, type.name));
  }
  return {type.bytes, std::string(bytes)};
}

item_list row_by_row(const cli::array_table& table, const item_type& type) {
  return pack_items(type, cli::size_of(table.items), [&](std::size_t i) {
    const std::size_t by_columns = i % table.columns * table.rows + i / table.columns;
    return number_in(table.items, table.by_columns ? by_columns : i);
  });
}

/// One array of its compressed rows, or with no column, all of it with its zeros.
item_list matrix_items(source& file, const data_request& request, const item_type& type) {
  const cli::csr_matrix matrix = cli::read_matrix_market(file, {});
  if (!request.columns.empty()) {
    constexpr std::array<std::string_view, 3> names{"row_offsets", "column_indices", "values"};
    const std::array<cli::column, 3> arrays{matrix.row_offsets, matrix.column_indices,
                                            matrix.values};
    return pack_column(type, arrays[choose("\"column\"", request.columns[0], names)]);
  }
  return pack_items(type, matrix.rows * matrix.columns, [&](std::size_t i) -> any_number {
    const auto [row, column] = std::div(static_cast<std::int64_t>(i), matrix.columns);
    const auto first = matrix.column_indices.begin();
    const auto end = first + matrix.row_offsets[row + 1];
    const auto found = std::lower_bound(first + matrix.row_offsets[row], end, column);
    return found != end && *found == column ? matrix.values[found - first] : 0;
  });
}

cli::column table_column(const data_request& request, std::vector<std::string> picked) {
  cli::read_request wanted{
      .files = {request.file}, .columns = std::move(picked), .header = request.header};
  try {
    return std::move(cli::read_input(wanted).values.front());
  } catch (const input_error& error) {
    if (std::string_view(error.what()).find(" --") == std::string_view::npos) throw;
    throw input_error(
        fmt::format("{}\nA manifest has \"column\" and \"header\" for those options. If the file "
                    "needs another, "
                    "save it as a plain list.",
                    error.what()));
  }
}

}  // namespace

item_list read_data_file(const data_request& request, const item_type& type) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(request.file, ignored)) {
    throw input_error("the lab's folder has no file " + quote(request.file.filename().string()));
  }
  const std::size_t members = type.members.size();
  if (!request.columns.empty() && request.columns.size() != members) {
    throw input_error(
        fmt::format("\"column\" must name {}, one for each number in {}", members, type.name));
  }
  source file(request.file);
  if (request.is_raw) return raw_items(file, type);
  file.unpack();
  if (!cli::is_npy(file)) {
    file.decode_data({});
    if (cli::is_matrix_market(file)) return matrix_items(file, request, type);
  } else if (request.columns.empty()) {
    return row_by_row(cli::read_npy(file), type);
  }
  if (request.columns.empty()) return pack_column(type, table_column(request, {}));
  std::vector<cli::column> columns;
  columns.reserve(members);
  for (const std::string& name : request.columns) columns.push_back(table_column(request, {name}));
  const std::size_t rows = std::ranges::min(columns | std::views::transform(cli::size_of));
  return pack_items(type, members * rows,
                    [&](std::size_t i) { return number_in(columns[i % members], i / members); });
}

item_list pack_items(const item_type& type, std::size_t count,
                     const std::function<any_number(std::size_t)>& number_at) {
  const std::size_t members = type.members.size();
  if (count == 0) throw input_error("it has no items");
  if (count % members != 0) {
    throw input_error(
        fmt::format("it has {} numbers, and each {} takes {}", count, type.name, members));
  }
  if (count / members > std::min(most_array_items, most_array_bytes / type.bytes)) {
    throw input_error("it has more than 2^24 items, or 128 MiB");
  }
  item_list items{type.bytes, std::string(count / members * type.bytes, '\0')};
  for (std::size_t i = 0; i < count; ++i) {
    const scalar_type& member = type.members[i % members];
    const any_number value = number_at(i);
    // Hexadecimal items are written as their bits.
    if (!member.holds(value) && !(type.is_hexadecimal && member.holds(value - 0x1p32L))) {
      throw input_error(
          fmt::format("item {} has {:.15g}, which does not fit {}", i / members, value, type.name));
    }
    member.store(value, items.address(i / members));
  }
  return items;
}

}  // namespace scanlab::grader
