// Collects a column of numbers whose type may not be known until the last one has been seen.
// It starts as i64, and turns into f64 at the first value that i64 cannot hold as spelled.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cli/io/number.hpp"

namespace scanlab::cli {

struct number_builder {
  explicit number_builder(std::optional<number_type> type = std::nullopt)
      : values(empty_column(type.value_or(number_type::i64))), is_typed_(type) {}

  /// Adds nothing unless the status is ok.
  parse_status add(std::string_view text) {
    has_long_integer = has_long_integer || (!is_typed_ && is_long_integer(text));
    if (auto* integers = std::get_if<std::vector<std::int64_t>>(&values); integers && !is_typed_) {
      std::int64_t value = 0;
      const bool is_integer = is_integer_spelling(text);
      if (is_integer && parse_number(text, value) == parse_status::ok) {
        if (value == 0 && text[0] != '0' && text[0] != '+')
          minus_zeros_.push_back(integers->size());
        integers->push_back(value);
        return parse_status::ok;
      }
      has_long_integer = has_long_integer || is_integer;
      std::vector<double> floats(integers->begin(), integers->end());
      for (const std::size_t index : minus_zeros_) floats[index] = -0.0;
      values = std::move(floats);
    }
    const auto append = [&]<class T>(std::vector<T>& items) {
      T value{};
      const parse_status status = parse_number(text, value);
      if (status == parse_status::ok) items.push_back(value);
      return status;
    };
    return std::visit(append, values);
  }

  [[nodiscard]] bool loses_digits() const {
    return has_long_integer && type_of(values) == number_type::f64;
  }

  column values;
  bool has_long_integer = false;  ///< with no type given: one that overflows i64, or f64 rounds

 private:
  bool is_typed_;
  std::vector<std::size_t> minus_zeros_;  // i64 forgets their sign, which f64 must have
};

}  // namespace scanlab::cli
