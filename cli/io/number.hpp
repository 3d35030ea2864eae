// The spelling of numbers: what counts as one, and what to say about text that is none.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "cli/io/column.hpp"

namespace scanlab::cli {

enum class parse_status : std::uint8_t { ok, not_a_number, does_not_fit };

/// Reads all of `text`, for T any of a column's types. An integer may be spelled 12.0 or 1.2e1. A
/// float that is too small for T becomes zero, and one that is too large does not fit.
template <class T>
parse_status parse_number(std::string_view text, T& value);

/// Holds every value of every type of column exactly.
using wide_number = long double;
static_assert(std::numeric_limits<wide_number>::digits >= 64);

inline wide_number value_at(const column& values, std::size_t index) {
  return std::visit([&](const auto& items) -> wide_number { return items[index]; }, values);
}

/// Whether T holds `value`: exactly if T is an integer, else after rounding.
template <class T>
bool fits(wide_number value) {
  using limits = std::numeric_limits<T>;
  if constexpr (limits::is_integer) {
    return value >= limits::min() && value <= limits::max() && value == std::trunc(value);
  } else {
    return std::isinf(static_cast<T>(value)) == std::isinf(value);
  }
}

/// f64 holds every number of this many digits.
inline constexpr std::size_t exact_digits = std::numeric_limits<double>::digits10;

inline constexpr auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };

/// Digits, with or without a sign.
bool is_integer_spelling(std::string_view text);

/// Whether `text` is an integer that f64 would round.
bool is_long_integer(std::string_view text);

/// As a mark between thousands: there is none.
inline constexpr char no_mark = '\0';
inline constexpr std::string_view thousands_marks = ",. '_";

/// `text` without its `thousands` marks, and with a point for a decimal comma. Empty if such a mark
/// stands elsewhere than between groups of digits. The result may lie in `scratch`.
std::string_view plain_spelling(std::string_view text, char thousands, std::string& scratch);

/// Whether `text` is a number with these marks, however large.
bool is_number_with(char thousands, std::string_view text);

/// The same with any marks.
bool looks_like_number(std::string_view text);

/// The option under which text that looks like a number is one.
std::string advice_on_marks(std::string_view text);

/// Whether `text` is one of these words, whatever the case of its ASCII letters.
bool is_among(std::string_view text, std::span<const std::string_view> words);

/// Whether `text` is what programs write for "no value": NA, null, #DIV/0! and the like.
bool marks_missing_value(std::string_view text);

/// The cause of a failed parse_number.
std::string explain(parse_status status, std::string_view text, number_type type);

}  // namespace scanlab::cli
