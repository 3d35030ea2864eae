// Runs a program that SIGINT or SIGTERM may stop, and survives that to report on it.
#pragma once

#include <sys/types.h>

#include "verify/launcher/process.hpp"

namespace scanlab::launcher {

struct stoppable_end {
  process_end end;
  pid_t process = 0;
  int stopped_by = 0;  ///< The signal that this process got, if any.
};

/// As run_process. Either signal goes on to the program and to all that it has started. They get a
/// few seconds to write what they found, and are then killed.
stoppable_end run_stoppable(const std::filesystem::path& program,
                            const std::vector<std::string>& arguments,
                            const std::function<void()>& prepare);

}  // namespace scanlab::launcher
