// Lets a load return the value from before a recent store, so that a missing fence gives a wrong
// answer and not only a report.
//
// A store to global memory may stay unseen by any thread that is not ordered after it, until some
// other thread has seen it. An atomic or volatile store is also made visible by a sequentially
// consistent fence that comes after it. Every run that this gives is one that PTX allows.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "verify/emulator/checkers/happens_before.hpp"
#include "verify/emulator/machine/random_bits.hpp"

namespace scanlab::emulator {

/// Must come after `happens_before` among the observers, and before those that ask it.
class stale_reads final : public observer {
 public:
  explicit stale_reads(const happens_before& order) : order_(order) {}

  void enable(bool enabled) { enabled_ = enabled; }

  /// The lanes of the current load that get an older value.
  [[nodiscard]] lane_mask stale_lanes() const { return stale_lanes_; }
  /// Those among them whose older value nothing had written.
  [[nodiscard]] lane_mask unset_lanes() const { return unset_lanes_; }
  /// The current store is the first to write this place.
  void mark_first_store(device_address address);

  [[nodiscard]] bool substitutes_loads() const override { return enabled_; }
  void on_launch_begin(const launch_view& launch) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void substitute_load(const warp_view& warp, const memory_access& access,
                       std::span<std::byte> values) override;
  void on_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) override;

 private:
  static constexpr std::uint32_t word_bytes = 4;
  static constexpr std::size_t remembered_words = 4096;
  static constexpr std::size_t remembered_strong_stores = 256;

  enum class visible_to : std::uint8_t { writer, block, device };

  /// The last store to one word, or to part of it.
  struct recent_store {
    device_address address = 0;
    access_stamp stamp;
    std::uint32_t before = 0;
    std::uint8_t size = 0;
    visible_to fenced = visible_to::writer;
    bool is_first = false;
  };

  struct strong_store {
    device_address address = 0;
    access_stamp stamp;
  };

  recent_store& slot(device_address address) {
    // The same item of two buffers must not share a slot: one is the data and the other its flag.
    constexpr std::uint64_t odd_stride = 1237;
    const std::uint64_t word = address / word_bytes;
    return stores_[(word + word / remembered_words * odd_stride) % remembered_words];
  }
  void remember(const warp_view& warp, const memory_access& store);
  void choose_stale_lanes(const warp_view& warp, const memory_access& load);
  bool may_miss(const warp_view& warp, const memory_access& load, unsigned lane);
  void reveal(device_address address, std::uint32_t size);

  const happens_before& order_;
  bool enabled_ = false;
  std::vector<recent_store> stores_;
  std::deque<strong_store> unfenced_;
  /// The allocations that this launch has stored to, as a filter of one bit each.
  std::uint64_t written_ = 0;
  random_bits random_;
  lane_mask stale_lanes_ = 0;
  lane_mask unset_lanes_ = 0;
};

}  // namespace scanlab::emulator
