#include "cli/io/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

constexpr std::string_view typographic_minus = "\u2212";

template <class T>
parse_status parse_plain(std::string_view text, T& value) {
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (end != last || error == std::errc::invalid_argument) return parse_status::not_a_number;
  return error == std::errc{} ? parse_status::ok : parse_status::does_not_fit;
}

/// `text` with its sign as from_chars wants it: a hyphen, or none.
std::string with_plain_sign(std::string_view text) {
  if (text.starts_with(typographic_minus)) {
    return std::string(text).replace(0, typographic_minus.size(), 1, '-');
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return std::string(text);
}

/// Whether a finite number has no fraction, judged by its digits, since a float would round it.
bool is_whole(const std::string& number) {
  const std::size_t end = std::min(number.find_first_of("eE"), number.size());
  const std::string_view digits = std::string_view(number).substr(0, end);
  const std::size_t last = digits.find_last_of("123456789");
  if (last == std::string_view::npos) return true;
  const std::size_t point = std::min(digits.find('.'), end);
  const long decimals = static_cast<long>(last) - static_cast<long>(point) + (last < point ? 1 : 0);
  return (end < number.size() ? std::strtol(&number[end + 1], nullptr, 10) : 0) >= decimals;
}

/// For the spellings that from_chars refuses.
template <class T>
parse_status parse_unusual(std::string_view text, T& value) {
  const std::string plain = with_plain_sign(text);
  if (parse_plain(plain, value) == parse_status::ok) return parse_status::ok;
  double ignored = 0;
  if (parse_plain(plain, ignored) == parse_status::not_a_number) return parse_status::not_a_number;

  const wide_number wide = std::strtold(plain.c_str(), nullptr);
  const bool exact = !std::numeric_limits<T>::is_integer || is_whole(plain);
  if (!std::isfinite(wide) || !fits<T>(wide) || !exact) return parse_status::does_not_fit;
  value = static_cast<T>(wide);
  return parse_status::ok;
}

/// Removes the marks, and returns whether they stood between groups of three digits. India puts
/// commas between groups of two, but for the last.
bool ungroup(std::string& text, char mark) {
  constexpr std::size_t longest = 512;  // No f64 has more digits before its point.
  if (text.size() > longest) return text.find(mark) == std::string::npos;
  for (const char* space : {"\u00A0", "\u2009", "\u202F"}) {
    if (mark == ' ') replace_all(text, space, " ");
  }
  if (mark == '\'') replace_all(text, "\u2019", "'");
  const auto first = std::ranges::find_if(text, is_digit);
  auto end = std::find_if_not(first, text.end(), is_digit);
  std::ptrdiff_t marks = 0;
  std::ptrdiff_t digits = end - first;
  for (; end != text.end() && *end == mark; ++marks) {
    const bool fits_here =
        marks == 0 ? digits <= 3 && *first != '0' : digits == 3 || (digits == 2 && mark == ',');
    if (!fits_here) return false;
    const auto group = end + 1;
    end = std::find_if_not(group, text.end(), is_digit);
    digits = end - group;
  }
  return std::ranges::count(text, mark) == marks && (std::erase(text, mark) == 0 || digits == 3);
}

}  // namespace

template <class T>
parse_status parse_number(std::string_view text, T& value) {
  return parse_plain(text, value) == parse_status::ok ? parse_status::ok
                                                      : parse_unusual(text, value);
}

template parse_status parse_number(std::string_view, std::int32_t&);
template parse_status parse_number(std::string_view, std::int64_t&);
template parse_status parse_number(std::string_view, std::uint32_t&);
template parse_status parse_number(std::string_view, std::uint64_t&);
template parse_status parse_number(std::string_view, float&);
template parse_status parse_number(std::string_view, double&);

bool is_integer_spelling(std::string_view text) {
  if (text.starts_with(typographic_minus)) {
    text.remove_prefix(typographic_minus.size());
  } else if (text.starts_with('-') || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_long_integer(std::string_view text) {
  if (text.size() <= exact_digits || !is_integer_spelling(text)) return false;
  std::int64_t whole = 0;
  const wide_number exact = parse_plain(text, whole) == parse_status::ok
                                ? whole
                                : std::strtold(with_plain_sign(text).c_str(), nullptr);
  return !fits<double>(exact) || static_cast<double>(exact) != exact;
}

std::string_view plain_spelling(std::string_view text, char thousands, std::string& scratch) {
  scratch = text;
  if (thousands != no_mark && !ungroup(scratch, thousands)) return {};
  const std::size_t comma = scratch.find(',');
  if (comma != std::string::npos && is_digit(scratch[comma + 1])) scratch[comma] = '.';
  return scratch;
}

bool is_number_with(char thousands, std::string_view text) {
  std::string scratch;
  double ignored = 0;
  return parse_number(plain_spelling(text, thousands, scratch), ignored) !=
         parse_status::not_a_number;
}

bool looks_like_number(std::string_view text) {
  if (is_number_with(no_mark, text)) return true;
  return !text.empty() && is_digit(text.back()) &&
         std::ranges::any_of(thousands_marks,
                             [&](char mark) { return is_number_with(mark, text); });
}

std::string advice_on_marks(std::string_view text) {
  for (const char mark : thousands_marks) {
    if (!is_number_with(mark, text)) continue;
    if (mark != ',' && is_number_with(no_mark, text)) return "--thousands . for decimal commas";
    const std::string_view quotes = mark == ' ' ? "'" : mark == '\'' ? "\"" : "";
    return fmt::format("--thousands {0}{1}{0}", quotes, mark);
  }
  return "--thousands none";
}

bool is_among(std::string_view text, std::span<const std::string_view> words) {
  if (text.empty() || is_digit(text.back())) return false;  // Most cells are numbers.
  const auto lower = [](char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; };
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == text.size() && std::ranges::equal(word, text, {}, lower, lower);
  });
}

bool marks_missing_value(std::string_view text) {
  static constexpr std::array<std::string_view, 19> marks = {
      "na", "n/a",  "n.a.",    "<na>",   "null",    "none",    "\\n",   "-",      "--",   "?",
      ".",  "#n/a", "#div/0!", "#null!", "#value!", "#spill!", "#ref!", "#name?", "#num!"};
  return is_among(text, marks);
}

std::string explain(parse_status status, std::string_view text, number_type type) {
  if (status == parse_status::does_not_fit) {
    return fmt::format("{} does not fit {}", quote(text), name_of(type));
  }
  return is_utf8(text) ? quote(text) + " is not a number" : not_utf8(text);
}

}  // namespace scanlab::cli
