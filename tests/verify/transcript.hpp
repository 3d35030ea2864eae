// Runs a test that must fail in another process, and reads what it prints.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstdio>
#include <memory>
#include <string>

namespace scanlab::testing {

inline std::string output_of(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the shell must read the command as a user's would
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  REQUIRE(pipe != nullptr);
  std::string text;
  for (int letter = 0; (letter = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(letter);
  return text;
}

/// What stands between `opening` and the next `closing`.
inline std::string between(const std::string& text, const std::string& opening,
                           const std::string& closing) {
  INFO(text);
  REQUIRE(text.find(opening) != std::string::npos);
  const std::size_t begin = text.find(opening) + opening.size();
  return text.substr(begin, text.find(closing, begin) - begin);
}

}  // namespace scanlab::testing
