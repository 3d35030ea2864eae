// `scanlab emulate`: runs a CUDA program, or a source file, on the emulator.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "verify/emulator/host/options.hpp"

namespace scanlab::launcher {

struct emulate_options {
  std::string program;                      ///< PROGRAM or FILE.cu.
  std::vector<std::string> arguments;       ///< The program's own, from after "--".
  std::vector<std::string> compiler_flags;  ///< Extra flags for nvcc, if it is a source file.
  emulator::options emulator;
  std::uint64_t seeds = 1;  ///< How many to try, from `emulator.seed` on.
};

/// Returns the exit status, having written any error to standard error.
int emulate(const emulate_options& request);

}  // namespace scanlab::launcher
