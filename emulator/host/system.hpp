// Whole files and environment variables, as strings.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

namespace scanlab::emulator {

/// The file's bytes, if it can be read to its end.
inline std::optional<std::string> contents_of(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return std::nullopt;
  std::string bytes;
  std::array<char, BUFSIZ> chunk{};
  while (std::feof(file) == 0 && std::ferror(file) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  }
  const bool complete = std::ferror(file) == 0;
  std::fclose(file);
  if (!complete) return std::nullopt;
  return bytes;
}

/// The variable's value; empty if it is unset.
inline std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace scanlab::emulator
