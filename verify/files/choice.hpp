// Lists of names, as a user types them and as a message shows them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/files/error.hpp"

namespace scanlab::inline files {

/// "a, b or c"
inline std::string either_of(std::span<const std::string_view> names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += names[i];
  }
  return text;
}

/// The place of `value` in `names`. Otherwise throws an input_error that starts with `what`.
inline std::size_t choose(std::string_view what, std::string_view value,
                          std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, value);
  if (found != names.end()) return found - names.begin();
  throw input_error(std::string(what) + ": expected " + either_of(names) + ", not " + quote(value));
}

inline std::vector<std::string> split_at(char separator, std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

}  // namespace scanlab::inline files
