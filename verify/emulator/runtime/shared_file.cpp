#include "verify/emulator/runtime/shared_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "verify/emulator/host/system.hpp"

namespace scanlab::emulator::runtime {
namespace {

void require_success(bool succeeded) {
  if (!succeeded) throw std::runtime_error(std::strerror(errno));
}

/// The lock is on the folder, since each writer puts a new file in the place of the old.
class folder_lock {
 public:
  explicit folder_lock(const std::filesystem::path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    require_success(descriptor_ >= 0);
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  folder_lock(const folder_lock&) = delete;
  folder_lock& operator=(const folder_lock&) = delete;
  ~folder_lock() {
    flock(descriptor_, LOCK_UN);  // A child that was forked meanwhile has the descriptor too.
    close(descriptor_);
  }

 private:
  int descriptor_;
};

void replace_whole(const std::filesystem::path& target, const std::string& text) {
  const std::string draft = target.parent_path() / (".scanlab-" + std::to_string(getpid()));
  if (write_file(draft, "w", text) && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  std::remove(draft.c_str());
  throw std::runtime_error(cause);
}

}  // namespace

bool can_be_added_to(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  return !path.starts_with("/dev/std") && (!exists(status) || is_regular_file(status));
}

void add_to_file(const std::string& path,
                 const std::function<std::string(std::string_view)>& extend) try {
  if (!can_be_added_to(path)) return require_success(write_file(path, "a", extend("")));
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  const folder_lock lock(target.parent_path());
  const std::optional<std::string> earlier = contents_of(target);
  require_success(earlier || errno == ENOENT);
  replace_whole(target, extend(earlier.value_or("")));
} catch (const std::exception& error) {
  throw std::runtime_error("cannot write " + path + ": " + error.what());
}

}  // namespace scanlab::emulator::runtime
