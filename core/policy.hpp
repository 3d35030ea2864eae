// A policy is the first argument of every algorithm, and picks the tier that runs it. This is the
// CPU's; those of the GPU are in gpu_policy.hpp.
#pragma once

#include <concepts>

#include "ranges.hpp"

namespace scanlab {

template <class Policy>
concept execution_policy = requires(const Policy& policy) {
  { Policy::where } -> std::convertible_to<memory>;
  policy.check();
};

namespace detail {

/// Each tier overloads the algorithms on its own tag. The tags live in `detail`, so a call finds
/// the overloads of whichever tiers' headers were included.
struct cpu_tier {
  static constexpr memory where = memory::host;

  /// Does nothing: the CPU tier has finished, and thrown any fault, by the time it returns.
  void check() const {}
};

}  // namespace detail

using cpu_policy = detail::cpu_tier;

/// The definition of each algorithm, as a plain loop.
inline constexpr cpu_policy cpu{};

}  // namespace scanlab
