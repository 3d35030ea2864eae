// What the tests of `scanlab emulate` share: the program troubles.cu, and a folder to work in.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/emulator/runtime/captured_run.hpp"
#include "verify/files/work_folder.hpp"

namespace fs = std::filesystem;

inline captured_run run_trouble(const std::string& trouble,
                                const scanlab::emulator::options& options = {}) {
  return emulate_captured(
      {.program = SCANLAB_TROUBLES, .arguments = {trouble}, .emulator = options});
}

/// "troubles.cu:N", for the line that has this comment.
inline std::string line_marked(const std::string& comment) {
  std::ifstream source(SCANLAB_TROUBLES_SOURCE);
  int number = 1;
  for (std::string line; std::getline(source, line) && !line.ends_with(comment);) ++number;
  return "troubles.cu:" + std::to_string(number);
}

/// An empty folder with a space in its name, which also holds the cache.
struct folder_fixture {
  folder_fixture() {
    fs::create_directories(folder);
    setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1);
  }
  folder_fixture(const folder_fixture&) = delete;
  folder_fixture& operator=(const folder_fixture&) = delete;
  ~folder_fixture() { unsetenv("SCANLAB_EMULATOR_LIBRARY"); }

  std::string write(const std::string& name, const std::string& text, bool executable = false) {
    std::ofstream(folder / name, std::ios::binary) << text;
    if (executable) fs::permissions(folder / name, fs::perms::owner_all);
    return folder / name;
  }

  scanlab::work_folder temporary;
  fs::path folder = temporary.path() / "a test";
};
