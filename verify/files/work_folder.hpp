// A new folder for temporary files, which is removed with all that it holds, after an interrupt
// too.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <string>

#include "verify/emulator/host/device.hpp"
#include "verify/files/interrupt.hpp"

namespace scanlab::inline files {

class work_folder {
 public:
  work_folder() {
    std::string pattern = absolute(std::filesystem::temp_directory_path()) / "scanlab-XXXXXX";
    const interrupt_delay delay;
    if (mkdtemp(pattern.data()) == nullptr) {
      throw emulator::cannot_run("cannot make " + pattern + ": " + std::strerror(errno));
    }
    path_ = removal_.emplace(pattern).path();
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::optional<temporary_path> removal_;
  std::filesystem::path path_;
};

}  // namespace scanlab::inline files
