// One access by one thread, packed into the 64 bits that the race checker keeps of it.
#pragma once

#include <compare>
#include <cstdint>

#include "verify/emulator/checkers/clock.hpp"

namespace scanlab::emulator {

/// From the top bit down: in flight, time, thread, site, writes, strong. Stamps therefore compare
/// by time, and one comparison tells that an access came before the last barrier.
class access_stamp {
 public:
  static constexpr logical_time time_limit = logical_time{1} << 31U;
  static constexpr std::uint32_t site_limit = 1U << 20U;

  /// Earlier than every access.
  constexpr access_stamp() = default;

  /// A stamp of thread 0. The time also tells the block, as no two blocks share one.
  constexpr explicit access_stamp(logical_time time, std::uint32_t site = 0, bool writes = false,
                                  bool strong = false)
      : bits_(std::uint64_t{time} << time_shift | site << site_shift | (writes ? writes_bit : 0) |
              (strong ? strong_bit : 0)) {}

  [[nodiscard]] constexpr access_stamp by(std::uint32_t thread) const {
    return from_bits(bits_ | std::uint64_t{thread} << thread_shift);
  }
  /// An asynchronous copy that nobody has waited for. Nothing comes after it.
  [[nodiscard]] constexpr access_stamp as_in_flight() const {
    return from_bits(bits_ | flight_bit);
  }
  /// The same access, as if its thread made it at `time`.
  [[nodiscard]] constexpr access_stamp landed_at(logical_time time) const {
    return from_bits(std::uint64_t{time} << time_shift | static_cast<std::uint32_t>(bits_));
  }

  [[nodiscard]] constexpr bool in_flight() const { return (bits_ & flight_bit) != 0; }
  [[nodiscard]] constexpr logical_time time() const { return (bits_ & ~flight_bit) >> time_shift; }
  /// Within its block.
  [[nodiscard]] constexpr std::uint32_t thread() const {
    return static_cast<std::uint32_t>(bits_) >> thread_shift;
  }
  [[nodiscard]] constexpr std::uint32_t site() const { return (bits_ >> site_shift) % site_limit; }
  [[nodiscard]] constexpr bool writes() const { return (bits_ & writes_bit) != 0; }
  /// Atomic or volatile.
  [[nodiscard]] constexpr bool strong() const { return (bits_ & strong_bit) != 0; }

  [[nodiscard]] constexpr bool is_plain_read() const {
    return (bits_ & (writes_bit | strong_bit | flight_bit)) == 0;
  }

  /// Whether one thread made both, with no synchronisation in its block between them.
  [[nodiscard]] constexpr bool is_beside(access_stamp other) const {
    return (bits_ ^ other.bits_) >> thread_shift == 0;
  }

  /// Whether every kind of access that conflicts with `other` also conflicts with this one.
  [[nodiscard]] constexpr bool stands_for(access_stamp other) const {
    return (writes() || !other.writes()) && (!strong() || other.strong());
  }

  constexpr auto operator<=>(const access_stamp&) const = default;

 private:
  static constexpr std::uint64_t strong_bit = 1;
  static constexpr std::uint64_t writes_bit = 2;
  static constexpr unsigned site_shift = 2;
  static constexpr unsigned thread_shift = 22;
  static constexpr unsigned time_shift = 32;
  static constexpr std::uint64_t flight_bit = std::uint64_t{1} << 63U;

  static constexpr access_stamp from_bits(std::uint64_t bits) {
    access_stamp stamp;
    stamp.bits_ = bits;
    return stamp;
  }

  std::uint64_t bits_ = 0;
};

}  // namespace scanlab::emulator
