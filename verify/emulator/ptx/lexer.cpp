#include "verify/emulator/ptx/lexer.hpp"

#include <array>

#include "verify/emulator/machine/errors.hpp"

namespace scanlab::emulator::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

/// The characters that matter to a search for a closing brace.
constexpr auto interrupts_skipping = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("{}/\"\n")) table[static_cast<unsigned char>(c)] = true;
  return table;
}();

}  // namespace

void malformed(std::uint32_t line, const std::string& cause) {
  throw bad_module("malformed PTX at line " + std::to_string(line) + ": " + cause);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 120;
  std::string result = "'";
  for (const char c : text.substr(0, longest)) result += c >= ' ' && c <= '~' ? c : '?';
  return result + (text.size() > longest ? "...'" : "'");
}

lexer::lexer(excerpt source) : text_(source.text), line_(source.line) { scan(); }

token lexer::next() {
  const token taken = current_;
  scan();
  return taken;
}

bool lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  scan();
  return true;
}

void lexer::expect(std::string_view text) {
  if (!accept(text)) unexpected(in_quotes(text));
}

std::string_view lexer::expect(token_kind kind, std::string_view wanted) {
  if (!at(kind)) unexpected(wanted);
  return next().text;
}

void lexer::unexpected(std::string_view wanted) const {
  const std::string found = at(token_kind::end) ? "the end of the text" : in_quotes(current_.text);
  malformed(current_.line, "expected " + std::string(wanted) + ", found " + found);
}

excerpt lexer::skip_braces() {
  if (!at("{")) unexpected("'{'");
  const std::size_t start = position_;
  const std::uint32_t first_line = line_;
  for (std::size_t depth = 1; depth > 0;) {
    std::size_t stop = position_;
    while (stop < text_.size() && !interrupts_skipping[static_cast<unsigned char>(text_[stop])]) {
      ++stop;
    }
    position_ = stop;
    if (stop == text_.size()) malformed(first_line, "this '{' is never closed");
    const char c = text_[stop];
    if (c == '"') {
      skip_string();
    } else if (c != '/' || !skip_comment()) {
      line_ += c == '\n' ? 1 : 0;
      depth += c == '{' ? 1 : 0;
      depth -= c == '}' ? 1 : 0;
      ++position_;
    }
  }
  const excerpt inside{text_.substr(start, position_ - 1 - start), first_line};
  scan();
  return inside;
}

char lexer::ahead(std::size_t distance) const {
  return position_ + distance < text_.size() ? text_[position_ + distance] : '\0';
}

void lexer::scan() {
  skip_blanks();
  const std::size_t start = position_;
  const char c = ahead();
  token_kind kind = token_kind::punctuation;
  if (position_ == text_.size()) {
    kind = token_kind::end;
  } else if (is_digit(c)) {
    kind = token_kind::number;
    skip_number();
  } else if (is_word_character(c) || c == '%' || c == '.') {
    kind = c == '.' ? token_kind::directive : token_kind::name;
    skip_word();
  } else if (c == '"') {
    kind = token_kind::string;
    skip_string();
  } else {
    ++position_;
  }
  current_ = {kind, text_.substr(start, position_ - start), line_};
}

void lexer::skip_blanks() {
  for (;;) {
    const char c = ahead();
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n') {
      line_ += c == '\n' ? 1 : 0;
      ++position_;
    } else if (!skip_comment()) {
      return;
    }
  }
}

bool lexer::skip_comment() {
  if (ahead() != '/') return false;
  if (ahead(1) == '/') {
    position_ = std::min(text_.find('\n', position_), text_.size());
    return true;
  }
  if (ahead(1) != '*') return false;
  const std::size_t close = text_.find("*/", position_ + 2);
  if (close == std::string_view::npos) malformed(line_, "this comment is never closed");
  for (; position_ < close + 2; ++position_) line_ += ahead() == '\n' ? 1 : 0;
  return true;
}

void lexer::skip_string() {
  for (++position_; ahead() != '"'; position_ += ahead() == '\\' ? 2 : 1) {
    if (ahead() == '\n' || ahead() == '\0') malformed(line_, "this string is never closed");
  }
  ++position_;
}

/// Modifiers such as `.shared::cta` are one word.
void lexer::skip_word() {
  ++position_;
  while (is_word_character(ahead()) || (ahead() == ':' && ahead(1) == ':')) {
    position_ += ahead() == ':' ? 2 : 1;
  }
}

void lexer::skip_number() {
  bool decimal = true;
  while (is_word_character(ahead()) || ahead() == '.') {
    const char c = ahead();
    const bool signed_exponent =
        decimal && (c == 'e' || c == 'E') && (ahead(1) == '-' || ahead(1) == '+');
    decimal = decimal && (is_digit(c) || c == '.');
    position_ += signed_exponent ? 2 : 1;
  }
}

}  // namespace scanlab::emulator::ptx
