// A new folder for temporary files, which is removed with all that it holds.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include "emulator/host/device.hpp"

namespace scanlab::cli {

class work_folder {
 public:
  work_folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "scanlab-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
      throw emulator::cannot_run("cannot make " + pattern + ": " + std::strerror(errno));
    }
    path_ = std::filesystem::absolute(pattern);
  }
  work_folder(const work_folder&) = delete;
  work_folder& operator=(const work_folder&) = delete;
  ~work_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace scanlab::cli
