// Splits C++ into tokens with no preprocessing: enough to find its includes and its declarations.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scanlab::grader {

struct source_token {
  /// A word, a number, a literal or one symbol. A directive is one token: its # and its name, such
  /// as "#include", with the rest of its line in `rest`.
  std::string text;
  std::size_t begin = 0;  ///< Places in the code.
  std::size_t end = 0;
  std::vector<std::string> rest = {};

  [[nodiscard]] bool is_directive() const { return text.starts_with('#'); }
};

/// Comments are left out. Any text is accepted.
std::vector<source_token> tokens_of(std::string_view code);

/// Whether a directive reads another file. Its `rest` then starts with "NAME", <NAME> or a macro.
bool is_include(const source_token& directive);

}  // namespace scanlab::grader
