// A warp is 32 lanes, and the emulator does everything for all of them at once. These are the
// two shapes that takes: a set of lanes, and one value for each lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace scanlab::emulator {

inline constexpr unsigned warp_size = 32;

/// A set of lanes: bit i stands for lane i.
using lane_mask = std::uint32_t;
inline constexpr lane_mask all_lanes = ~lane_mask{0};

template <class T>
using per_lane = std::array<T, warp_size>;

constexpr lane_mask lane_bit(unsigned lane) { return lane_mask{1} << lane; }
constexpr bool has_lane(lane_mask mask, unsigned lane) { return ((mask >> lane) & 1U) != 0; }
constexpr unsigned first_lane(lane_mask mask) {
  return static_cast<unsigned>(std::countr_zero(mask));
}

/// The lanes of a mask in rising order: `for (const unsigned lane : each_lane(mask))`.
class each_lane {
 public:
  constexpr explicit each_lane(lane_mask mask) : rest_(mask) {}

  [[nodiscard]] constexpr each_lane begin() const { return *this; }
  [[nodiscard]] static constexpr each_lane end() { return each_lane{0}; }
  constexpr unsigned operator*() const { return first_lane(rest_); }
  constexpr each_lane& operator++() {
    rest_ &= rest_ - 1;
    return *this;
  }
  constexpr bool operator==(const each_lane&) const = default;

 private:
  lane_mask rest_;
};

}  // namespace scanlab::emulator
