#include "verify/grader/formula.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>

#include "verify/files/error.hpp"

namespace scanlab::grader {
namespace {

constexpr std::int64_t largest_value = std::numeric_limits<std::int32_t>::max();
constexpr int deepest_nesting = 32;
constexpr int most_terms = 1000;
constexpr std::size_t longest_text = 1000;

bool is_name_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == ':';
}

/// Text that is consumed from the left.
class cursor {
 public:
  explicit cursor(std::string_view text) : whole_(text), rest_(text) {
    if (text.size() > longest_text) fail("it is too long");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw input_error("in " + quote(whole_) + ": " + cause);
  }
  bool take(std::string_view sign) {
    skip_spaces();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }
  /// The sign that was taken, or 0.
  char take_any(std::string_view signs) {
    for (const char& sign : signs) {
      if (take({&sign, 1})) return sign;
    }
    return 0;
  }
  void expect(std::string_view sign) {
    if (!take(sign)) fail("expected " + quote(sign));
  }
  void expect_end() {
    skip_spaces();
    if (!rest_.empty()) fail("unexpected " + quote(rest_));
  }
  /// A name or a number.
  std::string word() {
    skip_spaces();
    const auto length = std::ranges::find_if_not(rest_, is_name_letter) - rest_.begin();
    if (length == 0) fail("expected a name or a number");
    return consume(length);
  }
  /// Nothing if no digit or point is next.
  std::optional<formula_value> literal() {
    skip_spaces();
    if (rest_.empty() ||
        (std::isdigit(static_cast<unsigned char>(rest_[0])) == 0 && rest_[0] != '.'))
      return {};
    const char* end = rest_.data() + rest_.size();
    std::uint64_t whole = 0;
    double real = 0;
    const auto as_whole = std::from_chars(rest_.begin(), end, whole);
    const auto as_real = std::from_chars(rest_.begin(), end, real);
    const bool is_fraction = as_real.ptr != as_whole.ptr;
    // A name may start with a digit.
    if (!is_fraction && as_whole.ptr != end && is_name_letter(*as_whole.ptr)) return {};
    if ((is_fraction ? as_real : as_whole).ec != std::errc()) fail("a number is out of range");
    rest_.remove_prefix(as_real.ptr - rest_.data());
    if (!is_fraction) return formula_value{static_cast<any_number>(whole)};
    return formula_value{take("f") ? static_cast<float>(real) : real, true};
  }
  /// Formulas between commas, up to and including `closing`.
  std::vector<std::string> list(std::string_view closing) {
    std::vector<std::string> items;
    if (take(closing)) return items;
    do {
      skip_spaces();
      std::size_t length = 0;
      for (int depth = 0; length < rest_.size(); ++length) {
        const char letter = rest_[length];
        if (depth == 0 && (letter == ',' || letter == closing[0])) break;
        depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
      }
      while (length > 0 && rest_[length - 1] == ' ') --length;
      items.push_back(consume(length));
    } while (take(","));
    expect(closing);
    return items;
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }
  std::string consume(std::size_t length) {
    std::string text(rest_.substr(0, length));
    rest_.remove_prefix(length);
    return text;
  }

  std::string_view whole_;
  std::string_view rest_;
};

class evaluator {
 public:
  evaluator(const definitions& names, std::uint32_t n) : names_(names), n_(n) {}

  formula_value whole(std::string_view formula) {
    cursor text(formula);
    const formula_value value = sum(text);
    text.expect_end();
    return value;
  }

 private:
  static formula_value fitting(const cursor& text, any_number value, bool is_fraction) {
    if (!is_fraction) value = std::trunc(value);
    if (is_fraction ? !std::isfinite(static_cast<double>(value)) : std::abs(value) >= 0x1p63L) {
      text.fail("a value does not fit 64 bits");
    }
    return {value, is_fraction};
  }
  static formula_value apply(const cursor& text, formula_value left, char sign,
                             formula_value right) {
    const any_number a = left.value;
    const any_number b = right.value;
    if ((sign == '/' || sign == '%') && b == 0) text.fail("division by zero");
    const any_number value = sign == '+'   ? a + b
                             : sign == '-' ? a - b
                             : sign == '*' ? a * b
                             : sign == '/' ? a / b
                                           : std::fmod(a, b);
    return fitting(text, value, left.is_fraction || right.is_fraction);
  }

  formula_value sum(cursor& text) {
    if (++depth_ > deepest_nesting)
      text.fail("it nests too deeply, or a name is defined by itself");
    formula_value value = product(text);
    while (const char sign = text.take_any("+-")) value = apply(text, value, sign, product(text));
    --depth_;
    return value;
  }

  formula_value product(cursor& text) {
    formula_value value = factor(text);
    while (const char sign = text.take_any("*/%")) value = apply(text, value, sign, factor(text));
    return value;
  }

  formula_value factor(cursor& text) {
    if (++terms_ > most_terms) text.fail("with its names written out, it has too many terms");
    if (text.take("-")) return apply(text, {}, '-', factor(text));
    if (text.take("(")) {
      const formula_value value = sum(text);
      text.expect(")");
      return value;
    }
    if (const auto number = text.literal())
      return fitting(text, number->value, number->is_fraction);
    const std::string word = text.word();
    if (text.take("(")) return function(text, word);
    if (word == "n") return {static_cast<any_number>(n_)};
    if (const auto named = names_.find(word); named != names_.end()) return whole(named->second);
    text.fail("nothing is named " + quote(word));
  }

  formula_value function(cursor& text, const std::string& name) {
    const formula_value first = sum(text);
    if (name == "power_of_two" || name == "log2") {
      text.expect(")");
      const any_number exponent = std::ceil(std::log2(std::max<any_number>(first.value, 1)));
      return fitting(text, name == "log2" ? exponent : std::exp2(exponent), false);
    }
    if (name != "min" && name != "max" && name != "ceil_div") {
      text.fail("there is no function " + quote(name));
    }
    text.expect(",");
    const formula_value second = sum(text);
    text.expect(")");
    if (name == "ceil_div") {
      return fitting(text, apply(text, {first.value + second.value - 1}, '/', second).value, false);
    }
    const auto [least, most] = std::minmax(first.value, second.value);
    return {name == "min" ? least : most, first.is_fraction || second.is_fraction};
  }

  const definitions& names_;
  std::uint32_t n_;
  int depth_ = 0;
  int terms_ = 0;
};

}  // namespace

formula_value evaluate_number(std::string_view formula, const definitions& names, std::uint32_t n) {
  return evaluator(names, n).whole(formula);
}

std::uint32_t evaluate(std::string_view formula, const definitions& names, std::uint32_t n) {
  const any_number value = evaluate_number(formula, names, n).value;
  if (value > largest_value) cursor(formula).fail("a value does not fit an int");
  if (value < 0) cursor(formula).fail("the value is negative for n = " + std::to_string(n));
  return static_cast<std::uint32_t>(value);
}

call parse_call(std::string_view text) {
  cursor rest(text);
  call parsed{.function = rest.word()};
  if (rest.take("=")) {
    parsed.result = parsed.function;
    parsed.function = rest.word();
  } else if (rest.take("<<<")) {
    parsed.shape = rest.list(">>>");
    if (parsed.shape.size() < 2 || parsed.shape.size() > 3) {
      rest.fail("expected <<<blocks, threads>>> or <<<blocks, threads, bytes>>>");
    }
  }
  rest.expect("(");
  parsed.arguments = rest.list(")");
  rest.expect_end();
  return parsed;
}

bool is_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_name_letter);
}

}  // namespace scanlab::grader
