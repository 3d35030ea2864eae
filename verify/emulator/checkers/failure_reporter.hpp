// Puts into words the ways in which a launch can stop short, other than a bad address: a hang, a
// failed assertion, a trap. It watches nothing while the kernel runs.
#pragma once

#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/machine/memory.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

class failure_reporter final : public observer {
 public:
  failure_reporter(finding_log& log, const device_memory& memory) : log_(log), memory_(memory) {}

  [[nodiscard]] bool follows_threads() const override { return false; }
  bool on_fault(const warp_view& warp, const fault_info& fault) override;
  void on_hang(const launch_view& launch, const hang_info& hang) override;

 private:
  finding_log& log_;
  const device_memory& memory_;
};

}  // namespace scanlab::emulator
