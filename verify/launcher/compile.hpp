// Compiles CUDA source files for the emulator.
//
// nvcc's messages go to standard error. Both functions throw input_error if the source does not
// compile, and emulator::cannot_run if there is no nvcc.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scanlab::launcher {

struct compile_job {
  std::filesystem::path source;
  std::filesystem::path output;
  unsigned architecture = 0;  ///< Unless the flags name one.
  std::vector<std::string> flags;
  std::vector<std::filesystem::path> more_sources;
};

/// One run of nvcc.
void compile(const compile_job& job);

/// Gives the same program, from a cached object file if there is one. Several sources may call
/// each other's device functions. Every file that nvcc reads
/// becomes an input to the file guard.
void compile_with_cache(const compile_job& job);

/// The same file with no "." or ".." in its path. After a link, ".." leaves the link's target.
std::filesystem::path without_dots(const std::filesystem::path& path);

}  // namespace scanlab::launcher
