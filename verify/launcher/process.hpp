// Runs another program and waits for it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace scanlab::launcher {

inline constexpr int signal_status_base = 128;

struct process_end {
  int status = 0;  ///< As a shell reports it: 128 plus the signal's number, if there is one.
  int signal = 0;
};

/// `prepare` runs in the child, just before the program. No shell is involved. The child dies with
/// this process, so that a time limit on one stops both. Throws input_error if it cannot start.
/// `meanwhile` runs here, before the wait for the child.
process_end run_process(const std::filesystem::path& program,
                        const std::vector<std::string>& arguments,
                        const std::function<void()>& prepare = {},
                        const std::function<void(pid_t)>& meanwhile = {});

/// The same for a program that may start others, as a compiler does. They all end when it does or
/// at an interrupt, and their temporary files go with them.
process_end run_tool(const std::filesystem::path& tool, const std::vector<std::string>& arguments,
                     const std::function<void()>& prepare);

struct tool_output {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs a tool, and keeps what it prints.
tool_output ask_tool(const std::filesystem::path& tool, const std::vector<std::string>& arguments);

bool is_executable(const std::filesystem::path& file);

/// Looks a name up in PATH.
std::optional<std::filesystem::path> find_in_path(const std::string& name);

/// A file that has a path, for children to write to, but leaves nothing behind however we end.
class scratch_file {
 public:
  scratch_file();
  scratch_file(const scratch_file&) = delete;
  scratch_file& operator=(const scratch_file&) = delete;
  ~scratch_file();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::string text() const;

 private:
  int descriptor_;
};

}  // namespace scanlab::launcher
