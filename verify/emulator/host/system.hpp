// Whole files, environment variables and the running program's path.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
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

/// The same, for an ordinary file of at most `most_bytes`.
inline std::optional<std::string> contents_within(const std::string& path, std::size_t most_bytes) {
  std::error_code no_file;  // The size is then the largest there is.
  return std::filesystem::file_size(path, no_file) <= most_bytes ? contents_of(path) : std::nullopt;
}

/// `mode` is "w" or "a". False on an error, which errno then has.
inline bool write_file(const std::string& path, const char* mode, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written;
}

inline std::filesystem::path own_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// The variable's value; empty if it is unset.
inline std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace scanlab::emulator
