// The items that the text jobs map: short stretches of a text, each within one line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

namespace scanlab::detail::described {

struct passage {
  std::size_t begin;
  std::size_t end;
  std::size_t line;  ///< From 0.
};

/// A long line is cut up, or it would all be one thread's work. A cut may fall inside a word.
inline std::vector<passage> cut_into_passages(std::string_view text, std::size_t longest = 128) {
  std::vector<passage> passages;
  for (std::size_t begin = 0, line = 0; begin < text.size();) {
    const std::string_view ahead = text.substr(begin, longest);
    const std::size_t end = begin + std::min(ahead.find('\n'), ahead.size() - 1) + 1;
    passages.push_back({begin, end, line});
    if (text[end - 1] == '\n') ++line;
    begin = end;
  }
  return passages;
}

}  // namespace scanlab::detail::described
