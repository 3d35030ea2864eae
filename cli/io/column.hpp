// The data that passes between files and algorithms: an array of one of six number types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace scanlab::cli {

/// In the order of the alternatives of `scalar` and `column`: signed, unsigned, floats.
enum class number_type : std::uint8_t { i32, i64, u32, u64, f32, f64 };

inline constexpr std::array<std::string_view, 6> number_type_names = {"i32", "i64", "u32",
                                                                      "u64", "f32", "f64"};

using scalar =
    std::variant<std::int32_t, std::int64_t, std::uint32_t, std::uint64_t, float, double>;

using column =
    std::variant<std::vector<std::int32_t>, std::vector<std::int64_t>, std::vector<std::uint32_t>,
                 std::vector<std::uint64_t>, std::vector<float>, std::vector<double>>;

/// Keys are always numbers to an algorithm. Text keys are replaced by their ranks, which compare
/// as the texts do.
struct key_column {
  /// The keys themselves, or, if they are text, each row's index into `names` (as i64).
  column numbers;
  /// The distinct texts, in the order of docs/files.md. Empty if the keys are numbers.
  std::vector<std::string> names;
};

/// Of a column that holds a matrix, one row after another.
struct matrix_shape {
  std::size_t rows = 0;
  std::size_t width = 0;
  bool is_flat = false;  ///< It is an array of one dimension, whose items count as rows of one.

  bool operator==(const matrix_shape&) const = default;
};

/// "3 by 4"
inline std::string text_of(const matrix_shape& shape) {
  return std::to_string(shape.rows) + (shape.is_flat ? "" : " by " + std::to_string(shape.width));
}

constexpr std::string_view name_of(number_type type) {
  return number_type_names.at(static_cast<std::size_t>(type));
}

inline number_type type_of(const column& values) {
  return static_cast<number_type>(values.index());
}

inline std::size_t size_of(const column& values) {
  return std::visit([](const auto& items) { return items.size(); }, values);
}

column empty_column(number_type type);

/// One value, as it is printed.
std::string text_at(const column& values, std::size_t index);

/// The type that columns of two types are brought to when they must share one.
number_type common_type(number_type left, number_type right);

/// `values` as another type. A value out of range, or a fraction made an integer, is an input_error
/// that starts with `origin`. Floats round, unless there is `advice` to refuse that with.
column convert(column values, number_type type, std::string_view origin,
               std::string_view advice = {});

/// The advice for a type that the user did not ask for.
inline constexpr std::string_view ask_to_round = "give --type f64 to round";

/// One value from the command line. An input_error starts with `origin`, such as "--init".
scalar parse_scalar(std::string_view text, number_type type, std::string_view origin);

}  // namespace scanlab::cli
