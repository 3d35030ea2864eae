// Runs a program that SIGINT or SIGTERM may stop, and survives that to report on it.
#pragma once

#include <sys/types.h>

#include <set>

#include "verify/launcher/process.hpp"

namespace scanlab::launcher {

struct stoppable_end {
  process_end end;
  pid_t process = 0;
  int stopped_by = 0;          ///< The signal that this process got, if any.
  bool has_left_jobs = false;  ///< Some, which had not used CUDA, still ran at the end.
};

/// As run_process. Either signal goes on to the program and to all that it has started. They get a
/// few seconds to write what they found, and are then killed. The run lasts while any process lives
/// that `emulated` names, even if the program has ended.
stoppable_end run_stoppable(const std::filesystem::path& program,
                            const std::vector<std::string>& arguments,
                            const std::function<void()>& prepare,
                            const std::function<std::set<pid_t>()>& emulated);

}  // namespace scanlab::launcher
