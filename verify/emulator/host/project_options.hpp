// What a project decides for all its runs: which findings count, when to stop, and which reports to
// write. Unlike `options`, these come only from the environment, and a program cannot change them.
#pragma once

#include <charconv>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/host/system.hpp"

namespace scanlab::emulator {

struct project_options {
  std::vector<std::string> suppress;  ///< Files of suppressions.
  std::vector<std::string> fail_on;   ///< Kinds of notes that count as faults.
  std::uint64_t max_launches = 0;     ///< For each process; 0 for no limit.
  std::string sarif;
  std::string coverage;
};

inline std::vector<std::string> list_in_variable(const char* name, char separator) {
  std::vector<std::string> items;
  std::istringstream text(environment_value(name));
  for (std::string item; std::getline(text, item, separator);) {
    if (!item.empty()) items.push_back(item);
  }
  return items;
}

/// Throws std::invalid_argument, which starts with `name`.
inline std::uint64_t parse_launch_limit(const std::string& name, const std::string& text) {
  std::uint64_t limit = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, limit).ptr == end && limit != 0) return limit;
  throw std::invalid_argument(name + ": expected a limit of at least 1, not '" + text + "'");
}

/// Throws std::invalid_argument.
inline project_options project_options_from_environment() {
  const std::string limit = environment_value("SCANLAB_MAX_LAUNCHES");
  return {.suppress = list_in_variable("SCANLAB_SUPPRESS", ':'),
          .fail_on = list_in_variable("SCANLAB_FAIL_ON", ','),
          .max_launches = limit.empty() ? 0 : parse_launch_limit("SCANLAB_MAX_LAUNCHES", limit),
          .sarif = environment_value("SCANLAB_SARIF"),
          .coverage = environment_value("SCANLAB_COVERAGE")};
}

/// Sets the variables, for a program that this process is about to start.
inline void export_project_options(const project_options& chosen) {
  std::string files;
  std::string kinds;
  for (const std::string& file : chosen.suppress)
    files += (files.empty() ? "" : ":") + std::filesystem::absolute(file).string();
  for (const std::string& kind : chosen.fail_on) kinds += (kinds.empty() ? "" : ",") + kind;
  const std::string limit = chosen.max_launches == 0 ? "" : std::to_string(chosen.max_launches);
  setenv("SCANLAB_SUPPRESS", files.c_str(), 1);
  setenv("SCANLAB_FAIL_ON", kinds.c_str(), 1);
  setenv("SCANLAB_MAX_LAUNCHES", limit.c_str(), 1);
  setenv("SCANLAB_SARIF", chosen.sarif.c_str(), 1);
  setenv("SCANLAB_COVERAGE", chosen.coverage.c_str(), 1);
}

/// The flags that a replay needs for the same verdict. A blank follows each.
inline std::string verdict_flags(const project_options& chosen) {
  std::string flags;
  for (const std::string& file : chosen.suppress) flags += "--suppress " + shell_word(file) + " ";
  for (const std::string& kind : chosen.fail_on) flags += "--fail-on " + shell_word(kind) + " ";
  if (chosen.max_launches != 0)
    flags += "--max-launches " + std::to_string(chosen.max_launches) + " ";
  return flags;
}

}  // namespace scanlab::emulator
