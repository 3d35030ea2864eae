#include "cli/io/column.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/io/number.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {

column empty_column(number_type type) {
  static const std::array<column, number_type_names.size()> empty = {
      std::vector<std::int32_t>{},  std::vector<std::int64_t>{}, std::vector<std::uint32_t>{},
      std::vector<std::uint64_t>{}, std::vector<float>{},        std::vector<double>{}};
  return empty.at(static_cast<std::size_t>(type));
}

number_type common_type(number_type left, number_type right) {
  if (left == right) return left;
  if (std::max(left, right) >= number_type::f32) return number_type::f64;
  return std::min(left, right) >= number_type::u32 ? number_type::u64 : number_type::i64;
}

std::string text_at(const column& values, std::size_t index) {
  return std::visit([&](const auto& items) { return fmt::format("{}", items[index]); }, values);
}

column convert(column values, number_type type, std::string_view origin, std::string_view advice) {
  if (type_of(values) == type) return values;
  column result = empty_column(type);
  const auto fill = [&]<class T>(std::vector<T>& items) {
    items.resize(size_of(values));
    for (std::size_t i = 0; i < items.size(); ++i) {
      const wide_number value = value_at(values, i);
      const bool is_in_range = fits<T>(value);
      if (is_in_range) items[i] = static_cast<T>(value);
      if (is_in_range && (advice.empty() || items[i] == value || std::isnan(value))) continue;
      throw input_error(fmt::format("{}, index {}: {} {} {}{}{}", origin, i,
                                    quote(text_at(values, i)),
                                    is_in_range ? "would be rounded to" : "does not fit",
                                    name_of(type), advice.empty() ? "" : "; ", advice));
    }
  };
  std::visit(fill, result);
  return result;
}

scalar parse_scalar(std::string_view text, number_type type, std::string_view origin) {
  const auto parse = [&]<class T>(const std::vector<T>&) -> scalar {
    T value{};
    const parse_status status = parse_number(trim(text), value);
    if (status == parse_status::ok) return value;
    throw input_error(fmt::format("{}: {}", origin, explain(status, text, type)));
  };
  return std::visit(parse, empty_column(type));
}

}  // namespace scanlab::cli
