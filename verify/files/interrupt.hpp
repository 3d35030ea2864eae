// What must not outlast the program: temporary files, and the child that it waits for.
//
// A signal runs no destructor, so its handler does their work, and then lets the signal end the
// program. These objects belong to the main thread.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>

namespace scanlab::inline files {

/// Installs the handler. A signal that is ignored, as under nohup, stays so.
void clean_up_on_interrupt();
[[nodiscard]] bool cleans_up_on_interrupt();

/// Makes an interrupt wait, from the making of a file or a child until the handler knows of it.
class interrupt_delay {
 public:
  interrupt_delay();
  ~interrupt_delay();
  interrupt_delay(const interrupt_delay&) = delete;
  interrupt_delay& operator=(const interrupt_delay&) = delete;

 private:
  sigset_t before_{};
};

/// An interrupt kills this child, and its process group if it leads one. 0 for none.
void kill_on_interrupt(pid_t child);

/// An interrupt prints this line on standard error. Empty for none.
void say_on_interrupt(std::string line);

/// A file, or a folder with all that it holds, which the destructor or an interrupt removes.
class temporary_path {
 public:
  explicit temporary_path(std::string path);
  ~temporary_path();
  temporary_path(const temporary_path&) = delete;
  temporary_path& operator=(const temporary_path&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

  /// For the handler.
  static void remove_all();

 private:
  std::string path_;
  temporary_path* older_ = nullptr;
};

}  // namespace scanlab::inline files
