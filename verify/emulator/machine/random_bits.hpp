// The emulator's one source of chance.
#pragma once

#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {

/// SplitMix64 (Steele, Lea and Flood, 2014). The standard library's distributions differ from one
/// implementation to the next, and a seed must replay everywhere.
class random_bits {
 public:
  explicit random_bits(u64 seed = 0) : state_(seed) {}

  u64 next() {
    u64 z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
    return z ^ (z >> 31U);
  }
  /// `bound` is below 2^32.
  u32 below(u64 bound) { return static_cast<u32>(((next() >> 32U) * bound) >> 32U); }

 private:
  u64 state_;
};

}  // namespace scanlab::emulator
