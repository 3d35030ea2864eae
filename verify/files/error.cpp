#include "verify/files/error.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "verify/files/unicode.hpp"

namespace scanlab::inline files {
namespace {

constexpr std::size_t max_quoted_bytes = 60;

bool continues_character(unsigned char byte) { return (byte & 0xC0U) == 0x80U; }

/// U+0080 to U+009F are control characters too, and some terminals obey them.
bool starts_with_c1_control(std::string_view text) {
  return text.size() >= 2 && text[0] == '\xC2' && static_cast<unsigned char>(text[1]) < 0xA0;
}

}  // namespace

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), max_quoted_bytes);
  const std::size_t longest = std::min(text.size(), length + 3);
  while (length < longest && continues_character(text[length])) ++length;
  std::string shown = escape(text.substr(0, length));
  // These would pass for a plain space, or for nothing.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> spellings{
      {{"\u00A0", "\\u00a0"}, {"\u200B", "\\u200b"}, {"\u202F", "\\u202f"}, {"\uFEFF", "\\ufeff"}}};
  for (const auto& [character, spelling] : spellings) replace_all(shown, character, spelling);
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

std::string escape(std::string_view text) {
  constexpr std::string_view special = "\\\t\n\r";
  constexpr std::string_view letters = "\\tnr";
  std::string result;
  for (std::size_t i = 0, valid_end = 0; i < text.size(); ++i) {
    if (i >= valid_end) valid_end = i + utf8_length(text.substr(i));
    const auto byte = static_cast<unsigned char>(text[i]);
    if (const std::size_t which = special.find(text[i]); which != std::string_view::npos) {
      result += {'\\', letters[which]};
    } else if (byte < ' ' || byte == '\x7F' || i == valid_end) {
      result += fmt::format("\\x{:02x}", byte);
    } else if (starts_with_c1_control(text.substr(i))) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string not_utf8(std::string_view text) {
  return quote(text) + " is not valid text; give the file's --encoding, such as windows-1252";
}

std::uint64_t line_of(std::string_view text, std::size_t place) {
  std::uint64_t line = 1;
  for (std::size_t i = 0; i < place; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) ++line;
  }
  return line;
}

std::string at_line(std::string_view file, std::uint64_t line, std::string_view cause) {
  return fmt::format("{}:{}: {}", file, line, cause);
}

}  // namespace scanlab::inline files
