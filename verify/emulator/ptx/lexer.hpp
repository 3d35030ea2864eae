// Cuts PTX into tokens, one at a time. A dot starts a new token, so `ld.global.u32` is a name and
// two directives, and so is `%tid.x` a name and one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace scanlab::emulator::ptx {

/// A stretch of the module's text, and the line on which it starts.
struct excerpt {
  std::string_view text;
  std::uint32_t line = 1;
};

enum class token_kind : std::uint8_t { name, directive, number, string, punctuation, end };

struct token {
  token_kind kind = token_kind::end;
  std::string_view text;
  std::uint32_t line = 0;
};

/// Throws bad_module.
[[noreturn]] void malformed(std::uint32_t line, const std::string& cause);

/// Text from the module, made fit for a message: in quotes, short and printable.
std::string in_quotes(std::string_view text);

class lexer {
 public:
  explicit lexer(excerpt source);

  [[nodiscard]] const token& peek() const { return current_; }
  [[nodiscard]] bool at(std::string_view text) const { return current_.text == text; }
  [[nodiscard]] bool at(token_kind kind) const { return current_.kind == kind; }

  token next();
  /// Takes the next token if it is this one.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// `wanted` says what a message should call the token.
  std::string_view expect(token_kind kind, std::string_view wanted);
  [[noreturn]] void unexpected(std::string_view wanted) const;

  /// Takes `{ ... }` whole, far faster than by its tokens. Most of a module is never read again.
  excerpt skip_braces();

 private:
  [[nodiscard]] char ahead(std::size_t distance = 0) const;
  void scan();
  void skip_blanks();
  bool skip_comment();
  void skip_string();
  void skip_word();
  void skip_number();

  std::string_view text_;
  std::size_t position_ = 0;
  std::uint32_t line_;
  token current_;
};

}  // namespace scanlab::emulator::ptx
