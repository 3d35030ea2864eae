// A small scan that needs scratch, and whose result is easy to check.
#pragma once

#include <numeric>

#include "tests/core/reference.hpp"
#include "tests/core/sums.hpp"

namespace scanlab::testing {

/// Small tiles, so that a short scan needs scratch.
inline optimized_policy small_tiles() { return optimized.with(tiling{4, 2}); }

/// A scan of ones, which should give 1, 2, 3 and so on.
struct counting_scan {
  explicit counting_scan(std::size_t length) : in(ints(length, 1)), out(ints(length, 0)) {}

  void run(const optimized_policy& policy) { running_sums(policy, in.view(), out.view()); }

  [[nodiscard]] bool is_done() const {
    ints expected(in.size());
    std::iota(expected.begin(), expected.end(), 1);
    return out.to_host() == expected;
  }

  device_array<int> in;
  device_array<int> out;
};

}  // namespace scanlab::testing
