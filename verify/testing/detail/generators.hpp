// Draws cases that aim at the edges of warps, tiles and windows, and lists the simpler forms of
// one.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <vector>

#include "test_case.hpp"

namespace scanlab::detail::kit {

inline constexpr std::uint64_t warp = 32;

/// A source of random choices.
struct dice {
  /// Both ends are included.
  std::function<std::uint64_t(std::uint64_t least, std::uint64_t most)> between;

  /// The same seed gives the same throws.
  static dice seeded(std::uint64_t seed);

  [[nodiscard]] bool one_in(std::uint64_t n) const;
  [[nodiscard]] std::uint64_t one_of(std::initializer_list<std::uint64_t> values) const;
  /// `edge`, or one more or less.
  [[nodiscard]] std::uint64_t beside(std::uint64_t edge) const;
};

/// The greatest seed of anything in a case, so that a token stays short.
inline constexpr std::uint64_t most_seed = 9999;

/// Draws the fields that make the input, for a kernel that cuts it as `used` says.
void draw_input(const dice& random, tiling used, std::uint64_t most_tiles, test_case& c);

/// `least`, then closer and closer to `value`.
std::vector<std::uint64_t> values_below(std::uint64_t value, std::uint64_t least);

/// Cases that are one step simpler, the boldest steps first. `reshaped` are such cases that only
/// the caller can make, and are tried before shorter ones.
std::vector<test_case> simpler_cases(const test_case& c,
                                     const std::vector<test_case>& reshaped = {});

}  // namespace scanlab::detail::kit
