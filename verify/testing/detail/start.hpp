// Gives a user's test program a device. A program that uses this class starts, before its main, by
// looking for a GPU, and without one starts again on the emulator. So any main will do.
#pragma once

#include "verify/emulator/host/options.hpp"

namespace scanlab::detail::kit {

/// Keeps one verification apart from the rest of the program's work on the device.
class device_session {
 public:
  /// Throws std::runtime_error if that work has left a fault.
  device_session();
  /// Gives the emulator back its schedule and seed.
  ~device_session();
  device_session(const device_session&) = delete;
  device_session& operator=(const device_session&) = delete;

 private:
  emulator::options before_;
};

}  // namespace scanlab::detail::kit
