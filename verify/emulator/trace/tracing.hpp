// The runtime's two hooks. Neither does anything unless a variable of variables.hpp is set.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "verify/emulator/checkers/suite.hpp"

namespace scanlab::emulator {
class observer;
}

namespace scanlab::emulator::trace {

class recorder;
class timeline;

/// Make one around a launch. At its end it writes what its observers saw.
class traced_launch {
 public:
  explicit traced_launch(const checker_suite& checkers);
  traced_launch(const traced_launch&) = delete;
  traced_launch& operator=(const traced_launch&) = delete;
  ~traced_launch();

  [[nodiscard]] std::vector<observer*> observers() const;

 private:
  std::unique_ptr<recorder> recorder_;
  std::unique_ptr<timeline> timeline_;
};

/// Adds findings to the recording, after the launches that led to them.
void record(std::span<const finding> findings);

/// For a copy of the process that must leave no trace.
void stop_tracing();

}  // namespace scanlab::emulator::trace
