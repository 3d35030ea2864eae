// `scanlab emulate`: runs a CUDA program, or source files, on the emulator.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "verify/emulator/host/options.hpp"
#include "verify/emulator/host/project_options.hpp"

namespace scanlab::launcher {

struct emulate_options {
  std::string program;                      ///< PROGRAM or FILE.cu.
  std::vector<std::string> arguments;       ///< The program's own, from after "--".
  std::vector<std::string> compiler_flags;  ///< Extra flags for nvcc, if it is a source file.
  emulator::options emulator;
  std::uint64_t seeds = 1;                ///< How many to try, from `emulator.seed` on.
  std::vector<std::string> more_sources;  ///< Compiled together with `program`.
  emulator::project_options project;
  bool requires_launch = false;
};

/// Whether nvcc compiles a file of this name: .cu, or C or C++ for the host.
bool is_source_name(const std::string& name);

/// Returns the exit status, having written any error to standard error.
int emulate(const emulate_options& request);

}  // namespace scanlab::launcher
