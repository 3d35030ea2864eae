// Puts the emulator under a schedule for one case, and collects what its checkers find there.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "verify/emulator/host/control.hpp"

namespace scanlab::detail::kit {

struct findings {
  std::vector<std::string> faults;
  std::vector<std::string> notes;  ///< Such as threads that all write one value.
};

class watch {
 public:
  /// Each finding ends with the command `replay`.
  watch(std::string_view schedule, std::uint64_t seed, const std::string& replay) {
    emulator::options chosen = before_;
    chosen.schedule = schedule;
    chosen.seed = seed;
    emulator::configure(chosen);
    emulator::hold_findings(replay);
  }
  // NOLINTNEXTLINE(bugprone-exception-escape): the emulator has accepted these options before
  ~watch() { emulator::configure(before_); }
  watch(const watch&) = delete;
  watch& operator=(const watch&) = delete;

  /// All that was found since the last call.
  static findings take() {
    findings all;
    for (emulator::reported_finding& each : emulator::take_findings()) {
      (each.is_fault ? all.faults : all.notes).push_back(std::move(each.text));
    }
    return all;
  }

 private:
  emulator::options before_ = emulator::configuration();
};

}  // namespace scanlab::detail::kit
