#include "verify/files/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

namespace scanlab::inline files {
namespace {

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

/// Removes the first character and returns it, or returns -1 if the bytes are not UTF-8.
utf8proc_int32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = -1;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const auto length = utf8proc_iterate(bytes, std::ssize(text), &code_point);
  text.remove_prefix(length > 0 ? length : 1);
  return code_point;
}

bool is_visible_ascii(char byte) { return byte > ' ' && is_ascii(byte); }

bool is_letter_or_mark(utf8proc_int32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(code_point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

int combining_class(utf8proc_int32_t code_point) {
  return utf8proc_get_property(code_point)->combining_class;
}

/// Decomposes, orders the marks and composes. utf8proc_map does all that at once, but takes
/// quadratic time over a long run of marks. `characters` is room to work in.
void append_normalised(std::string& text, std::string_view word, int folding,
                       std::vector<utf8proc_int32_t>& characters) {
  const auto options = static_cast<utf8proc_option_t>(folding | UTF8PROC_COMPOSE | UTF8PROC_STABLE);
  characters.clear();
  while (!word.empty()) {
    std::array<utf8proc_int32_t, 18> parts{};  // U+FDFA has the most.
    const utf8proc_int32_t next = take_code_point(word);
    const auto count = utf8proc_decompose_char(next < 0 ? U'\uFFFD' : next, parts.data(),
                                               parts.size(), options, nullptr);
    characters.insert(characters.end(), parts.begin(), parts.begin() + count);
  }
  for (auto marks = characters.begin(); marks != characters.end();) {
    marks = std::find_if(marks, characters.end(), combining_class);
    const auto end = std::find_if_not(marks, characters.end(), combining_class);
    if (end - marks > 1) std::ranges::stable_sort(marks, end, {}, combining_class);
    marks = end;
  }
  characters.resize(utf8proc_normalize_utf32(characters.data(), std::ssize(characters), options));
  for (const utf8proc_int32_t each : characters) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(reinterpret_cast<char*>(bytes.data()), utf8proc_encode_char(each, bytes.data()));
  }
}

std::string normalise(std::string_view bytes, int folding) {
  std::string text;
  std::vector<utf8proc_int32_t> characters;
  append_normalised(text, bytes, folding, characters);
  return text;
}

/// Removes the leading run of letters and marks, which may be empty, and returns it.
std::string_view take_word(std::string_view& text) {
  const std::string_view all = text;
  for (std::string_view rest = text; !rest.empty() && is_letter_or_mark(take_code_point(rest));) {
    text = rest;
  }
  return all.substr(0, all.size() - text.size());
}

}  // namespace

std::size_t utf8_length(std::string_view bytes) {
  std::string_view rest = bytes;
  for (std::string_view next = rest; !next.empty() && take_code_point(next) >= 0;) rest = next;
  return bytes.size() - rest.size();
}

std::string to_composed(std::string_view bytes) {
  return is_ascii_text(bytes) ? std::string(bytes) : normalise(bytes, 0);
}

bool is_ascii_text(std::string_view bytes) {
  char all = 0;  // With no early exit, the loop takes a vector at a time.
  for (const char byte : bytes) all |= byte;
  return is_ascii(all);
}

std::string fold_words(std::string_view utf8) {
  std::string text;
  text.reserve(utf8.size());
  std::vector<utf8proc_int32_t> characters;
  while (!utf8.empty()) {
    const std::string_view word = take_word(utf8);
    if (is_ascii_text(word)) {
      text += word;
    } else {
      append_normalised(text, word, UTF8PROC_CASEFOLD, characters);
    }
    if (utf8.empty()) break;
    text += is_ascii(utf8.front()) ? utf8.front() : ' ';
    take_code_point(utf8);
  }
  return text;
}

std::string fold_case(std::string_view bytes) {
  return normalise(bytes, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT);
}

bool has_bare_number(std::string_view bytes) {
  for (utf8proc_int32_t before = ' '; !bytes.empty();) {
    const utf8proc_int32_t next = take_code_point(bytes);
    if (utf8proc_category(next) == UTF8PROC_CATEGORY_ND) {
      return before != '_' && !is_letter_or_mark(before);
    }
    before = next;
  }
  return false;
}

void replace_all(std::string& text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
}

std::string_view trim(std::string_view text) {
  static constexpr std::array<std::string_view, 5> spaces = {" ", "\t", "\f", "\u00A0",
                                                             byte_order_mark};
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == before) break;
  }
  return text;
}

}  // namespace scanlab::inline files
