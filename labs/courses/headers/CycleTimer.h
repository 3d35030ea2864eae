// Stands in for the timer of CS149 and 15-418.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct CycleTimer {
  using SysClock = unsigned long long;

  static SysClock currentTicks() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
  }
  static double secondsPerTick() { return 1e-9; }
  static double msPerTick() { return 1e-6; }
  static double ticksPerSecond() { return 1e9; }
  static double currentSeconds() { return static_cast<double>(currentTicks()) * secondsPerTick(); }
};
