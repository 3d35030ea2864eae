// Runs `scanlab emulate` and keeps what it printed.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

#include "verify/launcher/emulate.hpp"
#include "verify/launcher/process.hpp"

struct captured_run {
  int status = 0;
  std::string out;
  std::string err;
};

/// Sends a descriptor's output to a file for as long as it lives.
class redirection {
 public:
  explicit redirection(int descriptor) : descriptor_(descriptor), original_(dup(descriptor)) {
    std::fflush(nullptr);
    dup2(file_.descriptor(), descriptor);
  }
  redirection(const redirection&) = delete;
  redirection& operator=(const redirection&) = delete;
  ~redirection() {
    dup2(original_, descriptor_);
    close(original_);
  }

  [[nodiscard]] std::string text() const {
    std::fflush(nullptr);
    return file_.text();
  }

 private:
  scanlab::launcher::scratch_file file_;
  int descriptor_;
  int original_;
};

inline captured_run emulate_captured(const scanlab::launcher::emulate_options& request) {
  const redirection out(STDOUT_FILENO);
  const redirection err(STDERR_FILENO);
  const int status = scanlab::launcher::emulate(request);
  return {status, out.text(), err.text()};
}
