// A file that the emulator writes a trace to: in this process, and in those that it starts.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>

#include "verify/emulator/trace/variables.hpp"
#include "verify/launcher/process.hpp"

namespace scanlab::launcher {

class trace_file {
 public:
  /// `variable` is one of verify/emulator/trace/variables.hpp.
  explicit trace_file(const char* variable) : variable_(variable) {
    setenv(variable, file_.path().c_str(), 1);
  }
  trace_file(const trace_file&) = delete;
  trace_file& operator=(const trace_file&) = delete;
  ~trace_file() { unsetenv(variable_); }

  /// The most bytes that the emulator may write to one. 0 while there is none.
  static std::size_t allowance() {
    using namespace emulator::trace;
    const bool exists =
        std::getenv(recording_variable) != nullptr || std::getenv(timeline_variable) != nullptr;
    return exists ? 2 * timeline_bytes : 0;
  }

  [[nodiscard]] std::string text() const { return file_.text(); }

 private:
  const char* variable_;
  scratch_file file_;
};

}  // namespace scanlab::launcher
