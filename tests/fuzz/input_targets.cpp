// The targets for what `scanlab run` reads.
#include <algorithm>
#include <random>
#include <set>

#include "cli/io/matrix_market.hpp"
#include "cli/io/number.hpp"
#include "cli/io/read.hpp"
#include "tests/fuzz/targets.hpp"
#include "verify/files/error.hpp"
#include "verify/files/source.hpp"
#include "verify/files/unicode.hpp"
#include "verify/files/whole_text.hpp"

namespace scanlab::fuzz {
namespace {

using namespace cli;

constexpr std::size_t option_bytes = 6;
constexpr std::string_view next_file = "<next>";
constexpr std::array<const char*, 8> column_names{nullptr, "1", "2", "3", "x", "y", "É", "2024"};

read_request request_from(std::string_view options) {
  const auto choice = [&](std::size_t index, unsigned count) {
    return static_cast<unsigned char>(options[index] - '0') % count;
  };
  constexpr unsigned shapes = static_cast<unsigned>(input_shape::two_matrices) + 1;
  read_request request{.shape = static_cast<input_shape>(choice(0, shapes))};
  if (const unsigned type = choice(1, number_type_names.size() + 1); type > 0) {
    request.type = static_cast<number_type>(type - 1);
  }
  for (const std::size_t index : {2, 3}) {
    const char* name = column_names.at(choice(index, column_names.size()));
    if (name != nullptr) request.columns.emplace_back(name);
  }
  if (const char* name = column_names.at(choice(4, column_names.size()))) request.key = name;
  request.skip_empty = choice(5, 2) == 1;
  // A digit in the last place leaves every doubt open. Any other byte settles some.
  if (is_digit(options[5])) return request;
  std::minstd_rand random(std::hash<std::string_view>{}(options.substr(0, option_bytes)));
  const auto maybe = [&]<class T>(std::initializer_list<T> values) {
    const std::size_t index = random() % (2 * values.size());
    return index < values.size() ? std::optional(values.begin()[index]) : std::nullopt;
  };
  request.skip_units = random() % 2 == 0;
  request.encoding = maybe({"latin1", "utf-16le", "utf-32be", "shift_jis", "cp1258", "utf-7"});
  request.separator = maybe({';', '|', ' '});
  request.header = maybe({true, false});
  request.thousands = maybe({no_mark, ',', '.', ' ', '\''});
  request.totals = maybe({rows_to::skip, rows_to::keep});
  request.comments = maybe({rows_to::skip, rows_to::keep});
  return request;
}

void require_ranks(const key_column& keys) {
  if (keys.names.empty()) return;
  for (const std::int64_t rank : std::get<std::vector<std::int64_t>>(keys.numbers)) {
    require(static_cast<std::size_t>(rank) < keys.names.size(), "a text key has a name");
  }
  require(std::set(keys.names.begin(), keys.names.end()).size() == keys.names.size(),
          "the names of keys differ");
  require(std::ranges::all_of(keys.names, is_utf8), "the names of keys are UTF-8");
}

void require_sound(const input& read, const read_request& request) {
  const std::size_t rows = size_of(read.keys ? read.keys->numbers : read.values.at(0));
  if (read.keys) require_ranks(*read.keys);
  for (const column& values : read.values) {
    require(size_of(values) == rows, "all columns have one length");
    require(type_of(values) == request.type.value_or(type_of(read.values[0])),
            "the columns have one type, which is the one asked for");
  }
  if (const auto& shape = read.matrix) {
    require(shape->rows * shape->width == rows, "a matrix fills its shape");
  }
  if (rows > 0) readable(read.origins.describe(rows - 1));
  for (const std::string& warning : read.warnings) readable(warning);
}

void require_sound(const csr_matrix& matrix) {
  const auto& offsets = matrix.row_offsets;
  require(std::ssize(offsets) == matrix.rows + 1 && offsets.front() == 0 &&
              offsets.back() == std::ssize(matrix.values) &&
              matrix.values.size() == matrix.column_indices.size(),
          "the rows' offsets span the entries");
  for (std::int64_t i = 0; i < offsets.back(); ++i) {
    const std::int32_t column = matrix.column_indices[i];
    require(column >= 0 && column < matrix.columns, "an entry is inside the matrix");
    require(std::ranges::binary_search(offsets, i) || matrix.column_indices[i - 1] < column,
            "columns rise within a row");
  }
}

std::string try_columns(std::string_view bytes, std::string_view file_start) {
  if (bytes.size() < option_bytes) return "";
  read_request request = request_from(bytes);
  bytes.remove_prefix(option_bytes);
  const auto add_file = [&](const char* name, std::string_view content) {
    request.files.push_back(saved_as(name, std::string(file_start).append(content)));
  };
  const std::size_t split = bytes.find(next_file);
  add_file("a", bytes.substr(0, split));
  if (split != std::string_view::npos) add_file("b", bytes.substr(split + next_file.size()));
  return refusal_of<input_error>([&] { require_sound(read_input(request), request); });
}

}  // namespace

std::string try_table(std::string_view bytes) { return try_columns(bytes, ""); }

std::string try_npy(std::string_view bytes) { return try_columns(bytes, "\x93NUMPY"); }

std::string try_matrix_market(std::string_view bytes) {
  const number_type type = bytes.size() % 2 == 0 ? number_type::f64 : number_type::f32;
  return refusal_of<input_error>([&] {
    source text("matrix", bytes);
    text.unpack();
    text.decode_data({});
    require_sound(read_matrix_market(text, type));
  });
}

std::string try_text(std::string_view bytes) {
  return refusal_of<input_error>([&] {
    const std::string text = read_whole_text(saved_as("text", bytes), 1);
    require(is_utf8(escape(text)), "a message is UTF-8");
    require(is_utf8(fold_words(text)), "folded words are UTF-8");
    require(to_composed(to_composed(text)) == to_composed(text), "normal form C is final");
  });
}

}  // namespace scanlab::fuzz
