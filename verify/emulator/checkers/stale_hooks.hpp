// How the rest of the emulator steers stale reads, and hears of them. Either hook may be empty.
#pragma once

#include <functional>

namespace scanlab::emulator {

struct memory_access;
struct warp_view;

struct stale_hooks {
  /// Whether a load that may get an old value does. Without this hook, the seed decides.
  std::function<bool(const warp_view&, const memory_access&)> takes_old_value;
  /// Called after a launch in which a thread got an old value, and did not read that place again.
  std::function<void()> kept_old_value;
};

}  // namespace scanlab::emulator
