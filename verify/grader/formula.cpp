#include "verify/grader/formula.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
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

  std::int64_t whole(std::string_view formula) {
    cursor text(formula);
    const std::int64_t value = sum(text);
    text.expect_end();
    return value;
  }

 private:
  static std::int64_t fitting(const cursor& text, std::int64_t value) {
    if (value > largest_value || value < -largest_value) text.fail("a value does not fit an int");
    return value;
  }
  static std::int64_t divisor(const cursor& text, std::int64_t value) {
    if (value == 0) text.fail("division by zero");
    return value;
  }

  std::int64_t sum(cursor& text) {
    if (++depth_ > deepest_nesting)
      text.fail("it nests too deeply, or a name is defined by itself");
    for (std::int64_t value = product(text);; value = fitting(text, value)) {
      if (text.take("+")) {
        value += product(text);
      } else if (text.take("-")) {
        value -= product(text);
      } else {
        --depth_;
        return value;
      }
    }
  }

  std::int64_t product(cursor& text) {
    for (std::int64_t value = fitting(text, factor(text));; value = fitting(text, value)) {
      if (text.take("*")) {
        value *= fitting(text, factor(text));
      } else if (text.take("/")) {
        value /= divisor(text, factor(text));
      } else {
        return value;
      }
    }
  }

  std::int64_t factor(cursor& text) {
    if (++terms_ > most_terms) text.fail("with its names written out, it has too many terms");
    if (text.take("(")) {
      const std::int64_t value = sum(text);
      text.expect(")");
      return value;
    }
    const std::string word = text.word();
    if (text.take("(")) return function(text, word);
    if (word == "n") return n_;
    if (const auto named = names_.find(word); named != names_.end()) return whole(named->second);
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || *end != '\0') text.fail("nothing is named " + quote(word));
    return number;
  }

  std::int64_t function(cursor& text, const std::string& name) {
    const std::int64_t first = sum(text);
    if (name == "power_of_two") {
      text.expect(")");
      return std::bit_ceil(static_cast<std::uint32_t>(std::max<std::int64_t>(first, 1)));
    }
    text.expect(",");
    const std::int64_t second = sum(text);
    text.expect(")");
    if (name == "min") return std::min(first, second);
    if (name == "max") return std::max(first, second);
    if (name == "ceil_div") return (first + second - 1) / divisor(text, second);
    text.fail("there is no function " + quote(name));
  }

  const definitions& names_;
  std::uint32_t n_;
  int depth_ = 0;
  int terms_ = 0;
};

}  // namespace

std::uint32_t evaluate(std::string_view formula, const definitions& names, std::uint32_t n) {
  const std::int64_t value = evaluator(names, n).whole(formula);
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
    if (parsed.shape.size() != 2) rest.fail("expected <<<blocks, threads>>>");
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
