// The random choices that cases are made of. They are the same on every machine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>

namespace scanlab::detail::kit {

/// Scatters the bits of its arguments: entry `index` of the random sequence called `seed`.
constexpr std::uint64_t random_at(std::uint64_t seed, std::uint64_t index) {
  // The generator SplitMix64.
  std::uint64_t bits = seed * 0xd1342543de82ef95 + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

struct dice {
  using u64 = std::uint64_t;

  std::function<u64()> next_bits;

  static dice seeded(u64 seed) {
    return {[seed, throws = u64{0}]() mutable { return random_at(seed, throws++); }};
  }

  /// Both ends are included. The standard library's distributions differ between libraries.
  [[nodiscard]] u64 between(u64 least, u64 most) const {
    return least + next_bits() % (most - least + 1);
  }
  [[nodiscard]] bool one_in(u64 n) const { return between(1, n) == 1; }
  [[nodiscard]] u64 one_of(std::initializer_list<u64> values) const {
    return values.begin()[between(0, values.size() - 1)];
  }
  /// `edge`, or one more or less.
  [[nodiscard]] u64 beside(u64 edge) const { return std::max<u64>(edge + between(0, 2), 1) - 1; }
};

}  // namespace scanlab::detail::kit
