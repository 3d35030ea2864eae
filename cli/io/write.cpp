#include "cli/io/write.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/io/npy.hpp"
#include "cli/io/number.hpp"
#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t flush_bytes = std::size_t{64} << 10;

/// Calls `put(buffer, row)` for each row, and writes the buffer whenever it has filled.
template <class Put>
void write_buffered(output_file& file, std::size_t rows, Put put) {
  fmt::memory_buffer buffer;
  for (std::size_t row = 0; row < rows && !file.reader_left(); ++row) {
    put(buffer, row);
    if (buffer.size() < flush_bytes && row + 1 < rows) continue;
    file.write({buffer.data(), buffer.size()});
    buffer.clear();
  }
}

/// An apostrophe keeps a cell from running as a formula. Quotes keep it from being split, which
/// could start a formula in its middle.
std::string as_spreadsheet_text(std::string text) {
  if (text.find_first_of("=+-@") == 0 && !looks_like_number(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

bool is_for_spreadsheet(const std::string& path) {
  const std::string name = fold_case(path);
  return name.ends_with(".csv") || name.ends_with(".tsv");
}

bool is_for_array(const std::string& path) { return fold_case(path).ends_with(".npy"); }

input_error text_in_array(const std::string& path) {
  return input_error{escape(path) + ": a .npy array cannot hold text keys; write text instead"};
}

std::string spell(const std::string& name, bool for_spreadsheet) {
  return for_spreadsheet ? as_spreadsheet_text(escape(name)) : escape(name);
}

/// A field's names as they are printed.
std::vector<std::string> spell_names(const output_field& field, bool for_spreadsheet) {
  std::vector<std::string> spelled;
  spelled.reserve(field.names.size());
  for (const std::string& name : field.names) spelled.push_back(spell(name, for_spreadsheet));
  return spelled;
}

void put_cell(fmt::memory_buffer& buffer, const column& numbers,
              const std::vector<std::string>& names, std::size_t row) {
  std::visit(
      [&](const auto& items) {
        if (names.empty()) {
          fmt::format_to(fmt::appender(buffer), FMT_COMPILE("{}"), items[row]);
        } else {
          buffer.append(names.at(static_cast<std::size_t>(items[row])));
        }
      },
      numbers);
}

void write_text(const std::vector<output_field>& fields, std::size_t rows, bool for_spreadsheet,
                output_file& file) {
  std::vector<std::vector<std::string>> names;
  names.reserve(fields.size());
  for (const output_field& field : fields) names.push_back(spell_names(field, for_spreadsheet));
  write_buffered(file, rows, [&](fmt::memory_buffer& buffer, std::size_t row) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      put_cell(buffer, *fields[i].numbers, names[i], row);
      buffer.push_back(i + 1 < fields.size() ? '\t' : '\n');
    }
  });
}

void write_bytes(const column& numbers, output_file& file) {
  const auto put = [&]<class T>(const std::vector<T>& items) {
    file.write({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
  };
  std::visit(put, numbers);
}

void write_array(const std::vector<output_field>& fields, std::size_t rows, const std::string& path,
                 output_file& file) {
  number_type type = type_of(*fields.front().numbers);
  for (const output_field& field : fields) {
    if (!field.names.empty()) throw text_in_array(path);
    type = common_type(type, type_of(*field.numbers));
  }
  const std::string origin = escape(path) + ": in an array of one type";
  std::vector<column> converted(fields.size());
  std::vector<const column*> columns;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const bool same_type = type_of(*fields[i].numbers) == type;
    // An array has one type, and a key or count must not be rounded to share it.
    if (!same_type) converted[i] = convert(*fields[i].numbers, type, origin, "write text instead");
    columns.push_back(same_type ? fields[i].numbers : &converted[i]);
  }

  file.write(npy_header(type, {rows, columns.size(), columns.size() == 1}));
  if (columns.size() == 1) return write_bytes(*columns.front(), file);
  write_buffered(file, rows, [&](fmt::memory_buffer& buffer, std::size_t row) {
    const auto put_bytes = [&](const auto& items) {
      const auto* const bytes = reinterpret_cast<const char*>(&items[row]);
      buffer.append(bytes, bytes + sizeof(items[row]));
    };
    for (const column* values : columns) std::visit(put_bytes, *values);
  });
}

}  // namespace

void write_rows(const std::vector<output_field>& fields, const std::string& path) {
  const std::size_t rows = size_of(*fields.at(0).numbers);
  for (const output_field& field : fields) {
    if (size_of(*field.numbers) != rows) throw std::logic_error("fields of unequal length");
  }
  output_file file(path);
  if (is_for_array(path)) {
    write_array(fields, rows, path, file);
  } else {
    write_text(fields, rows, is_for_spreadsheet(path), file);
  }
  file.commit();
}

void write_matrix(const column& items, const matrix_shape& shape, const std::string& path) {
  output_file file(path);
  if (is_for_array(path)) {
    file.write(npy_header(type_of(items), shape));
    write_bytes(items, file);
  } else {
    write_buffered(file, size_of(items), [&](fmt::memory_buffer& buffer, std::size_t i) {
      put_cell(buffer, items, {}, i);
      buffer.push_back((i + 1) % shape.width == 0 ? '\n' : '\t');
    });
  }
  file.commit();
}

void write_ragged_rows(std::size_t rows,
                       const std::function<std::vector<std::string>(std::size_t)>& cells_of,
                       const std::string& path) {
  if (is_for_array(path)) throw text_in_array(path);
  const bool for_spreadsheet = is_for_spreadsheet(path);
  output_file file(path);
  write_buffered(file, rows, [&](fmt::memory_buffer& buffer, std::size_t row) {
    const std::vector<std::string> cells = cells_of(row);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      buffer.append(spell(cells[i], for_spreadsheet));
      buffer.push_back(i + 1 < cells.size() ? '\t' : '\n');
    }
  });
  file.commit();
}

}  // namespace scanlab::cli
