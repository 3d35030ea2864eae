#include "cli/io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cli/io/key_builder.hpp"
#include "cli/io/layout.hpp"
#include "cli/io/matrix_market.hpp"
#include "cli/io/npy.hpp"
#include "cli/io/selection.hpp"
#include "cli/io/text_reader.hpp"
#include "verify/files/error.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {
namespace {

constexpr std::uint64_t max_array_columns = std::uint64_t{1} << 20;

/// A Matrix Market file of one column or one row, which is how that format stores a vector.
array_table read_matrix_vector(source& text, const read_request& request) {
  const csr_matrix matrix = read_matrix_market(text, request.type);
  if (matrix.rows != 1 && matrix.columns != 1) {
    throw input_error(fmt::format("{}: this is a matrix of {} by {}, and a vector is needed here",
                                  text.name(), matrix.rows, matrix.columns));
  }
  std::vector<double> dense(matrix.rows * matrix.columns);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t i = matrix.row_offsets[row]; i < matrix.row_offsets[row + 1]; ++i) {
      dense[row + matrix.column_indices[i]] = matrix.values[i];
    }
  }
  const std::uint64_t length = dense.size();
  return {std::move(dense), length};
}

/// A file, opened far enough to tell its format. An array is read at once; text is not consumed.
struct open_file {
  open_file(const std::string& path, const read_request& request) : bytes(path) {
    bytes.unpack();
    if (is_npy(bytes)) array = read_npy(bytes);
    if (array) return;
    bytes.decode_data(request.encoding);
    if (!is_matrix_market(bytes)) return;
    if (request.shape == input_shape::matrix) {
      throw input_error(bytes.name() + ": --axis takes a table or a .npy, and no Matrix Market");
    }
    array = read_matrix_vector(bytes, request);
  }

  source bytes;
  std::optional<array_table> array;
};

/// Those columns of the table, one row after another.
column columns_in(const array_table& table, const std::vector<std::size_t>& indices) {
  const std::uint64_t down = table.by_columns ? 1 : table.columns;
  const std::uint64_t across = table.by_columns ? table.rows : 1;
  const auto pick = [&]<class T>(const std::vector<T>& items) -> column {
    std::vector<T> picked;
    picked.reserve(table.rows * indices.size());
    for (std::size_t row = 0; row < table.rows; ++row) {
      for (const std::size_t index : indices) picked.push_back(items[row * down + index * across]);
    }
    return picked;
  };
  return std::visit(pick, table.items);
}

selection select_in_array(const array_table& table, const read_request& request,
                          const std::string& file) {
  if (table.columns > max_array_columns) {
    throw input_error(fmt::format("{}: the array has {} columns, and the limit is {}; transpose it",
                                  file, table.columns, max_array_columns));
  }
  table_outline outline{file, std::vector<std::string>(table.columns)};
  for (std::size_t i = 0; i < table.columns; ++i) outline.in_use.push_back(i);
  return select_columns(request, outline);
}

/// Brings two columns to one type.
void unify(column& left, column& right, const std::string& both) {
  const number_type type = common_type(type_of(left), type_of(right));
  left = convert(std::move(left), type, both, ask_to_round);
  right = convert(std::move(right), type, both, ask_to_round);
}

void append(column& whole, column part, const std::string& file) {
  if (size_of(whole) == 0) std::swap(whole, part);
  if (size_of(part) == 0) return;
  unify(whole, part, file + " and the files before it");
  const auto extend = [&]<class Items>(Items& items) {
    items.insert(items.end(), std::get<Items>(part).begin(), std::get<Items>(part).end());
  };
  std::visit(extend, whole);
}

using column_names = std::vector<std::string>;

/// Of the key and then the values. There are none without a header.
column_names names_in(const layout& plan) {
  if (plan.header.empty()) return {};
  column_names names;
  const auto add = [&](std::size_t i) {
    names.push_back(i < plan.header.size() ? plan.header[i] : "");
  };
  if (plan.picked.key) add(*plan.picked.key);
  std::ranges::for_each(plan.picked.values, add);
  return names;
}

/// Two columns are called a and b. A header that says so counts for more than their order.
bool is_b_then_a(const column_names& names) {
  return names.size() == 2 && columns_named("b", names) == std::vector<std::size_t>{0} &&
         columns_named("a", names) == std::vector<std::size_t>{1};
}

/// Columns that nobody has picked go by their places, which the files' headers must not contradict.
void check_same_order(const column_names& before, const column_names& names,
                      const read_request& request, const std::string& file) {
  if (!request.columns.empty() || request.key) return;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::size_t> places = columns_named(names[i], before);
    if (places.empty() || std::ranges::find(places, i) != places.end()) continue;
    const bool has_key =
        request.shape != input_shape::matrix && request.shape != input_shape::two_values;
    throw input_error(
        fmt::format("{}: the column {} stands in another place than in a file before it; {}", file,
                    quote(names[i]),
                    has_key ? "name the columns with --key and --column"
                            : "give --column with the name of each column"));
  }
}

/// Joins the rows of one file after another.
class input_builder {
 public:
  explicit input_builder(const read_request& request)
      : request_(request), keys_(request.thousands.value_or(no_mark)) {
    const std::size_t columns = request.shape == input_shape::two_values ? 2 : 1;
    result_.values.assign(columns, empty_column(request.type.value_or(number_type::i64)));
  }

  input_builder& add(open_file& file) {
    result_.origins.begin_file(file.bytes.name());
    std::vector<column> values =
        file.array ? add_array(*file.array, file.bytes.name()) : add_text(file.bytes);
    for (std::size_t i = 0; i < values.size(); ++i) {
      append(result_.values[i], std::move(values[i]), file.bytes.name());
    }
    return *this;
  }

  /// As the first file with a header has them.
  [[nodiscard]] const column_names& names() const { return names_; }

  input finish() {
    if (request_.shape == input_shape::keys && request_.type) {
      result_.keys = key_column{std::move(result_.values.front()), {}};
    } else if (!result_.keys &&
               keyed_.value_or(request_.shape == input_shape::keyed_values ||
                               request_.shape == input_shape::keys || request_.key)) {
      result_.keys = keys_.finish();
    }
    if (request_.shape == input_shape::keys) result_.values.clear();
    if (request_.shape == input_shape::matrix && !result_.matrix) result_.matrix.emplace();
    return std::move(result_);
  }

 private:
  void check_same_shape(const selection& picked, const std::string& file) {
    const bool keyed = picked.key.has_value();
    if (keyed != keyed_.value_or(keyed)) {
      throw input_error(fmt::format("{}: the file has {}, unlike the files before it", file,
                                    keyed ? "keys and values" : "values alone"));
    }
    keyed_ = keyed;
  }

  std::vector<column> add_text(source& text) {
    std::optional<layout> plan = find_layout(text, request_);
    if (!plan) return {};
    check_same_shape(plan->picked, text.name());
    if (request_.shape == input_shape::two_values && request_.columns.empty() &&
        is_b_then_a(names_in(*plan))) {
      std::ranges::reverse(plan->picked.values);
    }
    if (names_.empty()) names_ = names_in(*plan);
    check_same_order(names_, names_in(*plan), request_, text.name());
    result_.warnings.insert(result_.warnings.end(), plan->warnings.begin(), plan->warnings.end());
    std::vector<column> values = read_text(text, *plan, request_, keys_, result_);
    if (request_.shape == input_shape::matrix) {
      const std::size_t width = plan->picked.values.size();
      stack({size_of(values[0]) / width, width}, text.name());
    }
    return values;
  }

  /// Each file's rows go below those of the files before it.
  void stack(const matrix_shape& part, const std::string& file) {
    matrix_shape& whole = result_.matrix ? *result_.matrix : result_.matrix.emplace(part);
    if (part.width != whole.width) {
      throw input_error(fmt::format("{}: its rows have {} values, and those before it have {}",
                                    file, part.width, whole.width));
    }
    whole.rows = matrix_rows_ += part.rows;
    whole.is_flat = whole.is_flat && part.is_flat;
  }

  column add_matrix(array_table& table, const std::string& file) {
    // With no items to vouch for them, the header's lengths could ask for a result of any size.
    if (size_of(table.items) == 0 && std::max(table.rows, table.columns) > max_array_columns) {
      throw input_error(
          fmt::format("{}: the array is {} by {}, and the limit for an empty one is {}", file,
                      table.rows, table.columns, max_array_columns));
    }
    std::vector<std::size_t> picked;
    if (!request_.columns.empty()) {
      picked = select_in_array(table, request_, file).values;
    } else if (table.by_columns) {
      picked.resize(table.columns);
      std::iota(picked.begin(), picked.end(), 0);
    }
    stack({table.rows, picked.empty() ? table.columns : picked.size(), table.is_flat}, file);
    column items = picked.empty() ? std::move(table.items) : columns_in(table, picked);
    result_.origins.add_line(0, size_of(items));
    return typed(std::move(items), file);
  }

  std::vector<column> add_array(array_table& table, const std::string& file) {
    if (request_.shape == input_shape::matrix) {
      std::vector<column> values;
      values.push_back(add_matrix(table, file));
      return values;
    }
    if (size_of(table.items) == 0) return {typed(std::move(table.items), file)};
    if (table.rows == 1 && accepts_list(request_)) std::swap(table.rows, table.columns);
    const selection picked = select_in_array(table, request_, file);
    check_same_shape(picked, file);
    result_.origins.add_line(0, table.rows);

    // The usual array is one column, which is wanted once, and need not be copied.
    const bool whole = table.columns == 1 && picked.values.size() + (picked.key ? 1 : 0) == 1;
    const auto take = [&](std::size_t index) {
      return whole ? std::move(table.items) : columns_in(table, {index});
    };
    std::vector<column> values;
    if (picked.key && request_.shape == input_shape::keys && request_.type) {
      values.push_back(typed(take(*picked.key), file));
    } else if (picked.key && request_.files.size() <= 1) {
      result_.keys = key_column{take(*picked.key), {}};
    } else if (picked.key) {  // Another file may have words for keys.
      const column keys = take(*picked.key);
      for (std::size_t i = 0; i < table.rows; ++i) keys_.add(text_at(keys, i), text_at(keys, i));
    }
    for (const std::size_t index : picked.values) values.push_back(typed(take(index), file));
    return values;
  }

  [[nodiscard]] column typed(column values, const std::string& file) const {
    return request_.type ? convert(std::move(values), *request_.type, file) : std::move(values);
  }

  const read_request& request_;
  input result_;
  key_builder keys_;
  std::optional<bool> keyed_;  // as the first file with rows was
  column_names names_;
  std::size_t matrix_rows_ = 0;
};

bool holds_one_column(open_file& file, const read_request& one_column) {
  if (file.array) return file.array->rows == 1 || file.array->columns == 1;
  try {
    return find_layout(file.bytes, one_column).has_value();
  } catch (const input_error&) {
    return false;  // a table; if it has another fault, reading it will say so
  }
}

/// Two files of one column each are the two columns. So are two matrices.
input read_side_by_side(open_file& left, open_file& right, const read_request& one_column) {
  input_builder lefts(one_column);
  input_builder rights(one_column);
  input result = lefts.add(left).finish();
  input second = rights.add(right).finish();
  check_same_order(lefts.names(), rights.names(), one_column, right.bytes.name());
  result.values.push_back(std::move(second.values.front()));
  result.warnings.insert(result.warnings.end(), second.warnings.begin(), second.warnings.end());
  if (result.matrix && second.matrix && result.matrix != second.matrix) {
    throw input_error(fmt::format("the shapes differ: {} is {}, and {} is {}", left.bytes.name(),
                                  text_of(*result.matrix), right.bytes.name(),
                                  text_of(*second.matrix)));
  }
  if (size_of(result.values[0]) == size_of(result.values[1])) {
    const bool has_names = !result.matrix && !lefts.names().empty() && !rights.names().empty();
    if (has_names && is_b_then_a({lefts.names()[0], rights.names()[0]}))
      std::swap(result.values[0], result.values[1]);
    return result;
  }
  throw input_error(fmt::format("the lengths differ: {} has {} values, and {} has {}",
                                left.bytes.name(), size_of(result.values[0]), right.bytes.name(),
                                size_of(result.values[1])));
}

input read_two_matrices(read_request request) {
  if (request.files.size() != 2) throw input_error("with --axis, give two files: a, and then b");
  if (request.skip_empty) {
    throw input_error("--skip-empty cannot go with two matrices, as it would shift their rows");
  }
  request.shape = input_shape::matrix;
  open_file left(request.files[0], request);
  open_file right(request.files[1], request);
  input result = read_side_by_side(left, right, request);
  unify(result.values[0], result.values[1], "the two matrices");
  return result;
}

input read_files(const read_request& request) {
  input_builder builder(request);
  for (std::size_t i = 0; i < std::max<std::size_t>(request.files.size(), 1); ++i) {
    open_file file(request.files.empty() ? "-" : request.files[i], request);
    // Skipping an empty value in one file alone would shift it against the other.
    if (i == 0 && request.shape == input_shape::two_values && request.files.size() == 2 &&
        request.columns.empty() && !request.skip_empty) {
      read_request one_column = request;
      one_column.shape = input_shape::values;
      if (holds_one_column(file, one_column)) {
        open_file second(request.files[1], request);
        return read_side_by_side(file, second, one_column);
      }
    }
    builder.add(file);
  }
  return builder.finish();
}

}  // namespace

input read_input(const read_request& request) {
  if (request.shape == input_shape::two_matrices) return read_two_matrices(request);
  const bool takes_two = request.shape == input_shape::two_values;
  if (request.shape != input_shape::matrix && request.columns.size() > (takes_two ? 2 : 1)) {
    throw input_error(takes_two ? "give --column at most twice" : "give --column only once");
  }
  input result = read_files(request);
  if (takes_two) unify(result.values[0], result.values[1], "the two columns");
  return result;
}

}  // namespace scanlab::cli
