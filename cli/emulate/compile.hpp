// Compiles a CUDA source file for the emulator, and keeps the program for the next time.
//
// The cache has one folder for each source file and set of flags. It holds the list of the files
// that nvcc read, and the program, under a digest of those files' contents. So a change to any
// header, however deep, gives another name, and no time stamp is trusted.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/emulate/work_folder.hpp"

namespace scanlab::cli {

class compiled_program {
 public:
  /// nvcc's messages go to standard error. Throws input_error if the source does not compile, and
  /// emulator::cannot_run if there is no nvcc.
  compiled_program(const std::filesystem::path& source, unsigned architecture,
                   const std::vector<std::string>& extra_flags);

  /// Valid for as long as this object lives.
  [[nodiscard]] const std::filesystem::path& path() const { return program_; }

 private:
  std::optional<work_folder> workshop_;
  std::filesystem::path program_;
};

}  // namespace scanlab::cli
