#include "verify/grader/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace scanlab::grader {
namespace {

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter > '\x7f';
}

/// Just past the first `mark` from `start` on, or the end of the text.
std::size_t past(std::string_view mark, std::string_view text, std::size_t start) {
  const std::size_t at = text.find(mark, start);
  return at == text.npos ? text.size() : at + mark.size();
}

/// A literal that is not closed ends with its line, as an apostrophe does under `#if 0`.
std::size_t quoted_length(std::string_view text, char closing, bool has_escapes) {
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == closing) return at + 1;
    if (text[at] == '\\' && has_escapes) ++at;
  }
  return std::min(at, text.size());
}

std::size_t token_length(std::string_view text, bool is_header_name) {
  const char first = text.front();
  if (is_header_name && first == '<') return quoted_length(text, '>', false);
  if (first == '"' || first == '\'') return quoted_length(text, first, !is_header_name);
  if (text.starts_with("%:")) return 2;  // Another spelling of #.
  if (!is_word_letter(first)) return 1;
  const bool is_number = first >= '0' && first <= '9';
  std::size_t at = 0;
  while (at < text.size() && (is_word_letter(text[at]) || (is_number && text[at] == '\''))) ++at;
  const std::string_view word = text.substr(0, at);
  const bool is_raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!is_raw || !text.substr(at).starts_with('"')) return at;
  const std::size_t open = past("(", text, at);
  return past(')' + std::string(text.substr(at + 1, open - at - 2)) + '"', text, open);
}

/// The code without the backslashes that join lines, and where each letter was before.
struct joined_code {
  std::string text;
  std::vector<std::size_t> places;

  explicit joined_code(std::string_view code) {
    for (std::size_t at = 0; at < code.size(); ++at) {
      const std::size_t next = code[at] == '\\' ? code.find_first_not_of(" \t\r", at + 1) : at;
      if (next != at && next != code.npos && code[next] == '\n') {
        at = next;
      } else {
        text += code[at];
        places.push_back(at);
      }
    }
  }
};

}  // namespace

bool is_include(const source_token& directive) {
  return directive.text.starts_with("#include") || directive.text == "#import" ||
         directive.text == "#embed";
}

std::vector<source_token> tokens_of(std::string_view code) {
  const joined_code joined(code);
  std::vector<source_token> tokens;
  bool in_directive = false;
  for (std::size_t at = 0; at < joined.text.size();) {
    const std::string_view text = std::string_view(joined.text).substr(at);
    if (text.starts_with("//")) {
      at += std::min(text.find('\n'), text.size());
    } else if (text.starts_with("/*")) {
      at += past("*/", text, 2);
    } else if (std::isspace(static_cast<unsigned char>(text.front())) != 0) {
      in_directive = in_directive && text.front() != '\n';
      ++at;
    } else {
      const std::size_t length = token_length(text, in_directive && is_include(tokens.back()));
      const std::string spelling(text.substr(0, length));
      if (!in_directive) {
        in_directive = spelling == "#" || spelling == "%:";
        tokens.push_back({in_directive ? "#" : spelling, joined.places[at]});
      } else if (tokens.back().text == "#") {
        tokens.back().text += spelling;
      } else {
        tokens.back().rest.push_back(spelling);
      }
      at += length;
      tokens.back().end = joined.places[at - 1] + 1;
    }
  }
  return tokens;
}

}  // namespace scanlab::grader
