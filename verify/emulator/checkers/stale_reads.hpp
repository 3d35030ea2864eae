// Lets a load return the value from before a recent store, so that a missing fence gives a wrong
// answer and not only a report.
//
// A load may miss the last store to a place in global memory, unless that store is ordered before
// it, or a load that saw the store is. These are the two ways in which the store can precede the
// load in PTX's "causality order", so every run that this gives is one that PTX allows.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "verify/emulator/checkers/fence_order.hpp"
#include "verify/emulator/checkers/happens_before.hpp"
#include "verify/emulator/checkers/stale_hooks.hpp"
#include "verify/emulator/checkers/stale_notes.hpp"
#include "verify/emulator/machine/random_bits.hpp"

namespace scanlab::emulator {

/// Must come after `happens_before` among the observers, and before those that ask it.
class stale_reads final : public observer {
 public:
  stale_reads(finding_log& log, happens_before& order)
      : order_(order), fences_(order), notes_(log) {}

  void enable(bool enabled, stale_hooks hooks) {
    enabled_ = enabled;
    hooks_ = std::move(hooks);
  }
  /// A launch's draws depend on the seed, and on the number of launches since this call.
  void restart_draws() { launches_ = 0; }

  /// The lanes of the current load that get an older value.
  [[nodiscard]] lane_mask stale_lanes() const { return stale_lanes_; }
  /// Those among them whose older value nothing had written.
  [[nodiscard]] lane_mask unset_lanes() const { return unset_lanes_; }
  /// The current store is the first to write this place.
  void mark_first_store(device_address address);

  [[nodiscard]] bool substitutes_loads() const override { return enabled_; }
  void on_launch_begin(const launch_view& launch) override;
  void on_launch_resume(const launch_view& launch) override;
  void on_launch_end(const launch_view& launch, bool completed) override;
  void on_block_begin(const block_view& block) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void substitute_load(const warp_view& warp, const memory_access& access,
                       std::span<std::byte> values) override;
  void on_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) override;

 private:
  static constexpr std::uint32_t word_bytes = 4;
  static constexpr std::size_t remembered_words = 4096;
  static constexpr std::size_t remembered_readers = 4;

  /// The last store to one word, or to part of it.
  struct recent_store {
    device_address address = 0;
    access_stamp stamp;
    std::uint32_t before = 0;
    std::uint8_t size = 0;     ///< 0 once every thread must see the store.
    std::uint8_t readers = 0;  ///< How many loads that saw it are in `readers_`.
    bool is_first = false;
  };

  static std::size_t slot_of(device_address address) {
    // The same item of two buffers must not share a slot: one is the data and the other its flag.
    constexpr std::uint64_t odd_stride = 1237;
    const std::uint64_t word = address / word_bytes;
    return (word + word / remembered_words * odd_stride) % remembered_words;
  }
  [[nodiscard]] bool is_missable(device_address address) const;
  [[nodiscard]] bool must_see(std::size_t slot, const warp_view& warp, unsigned lane) const;
  [[nodiscard]] bool may_miss(const warp_view& warp, const memory_access& load,
                              unsigned lane) const;
  void remember(const warp_view& warp, const memory_access& store);
  void serve(const warp_view& warp, const memory_access& load);
  void miss(const warp_view& warp, const memory_access& load, lane_mask lanes);
  void add_reader(std::size_t slot, const warp_view& warp, unsigned lane);
  void reveal(const memory_access& access);

  const happens_before& order_;
  fence_order fences_;
  stale_notes notes_;
  bool enabled_ = false;
  stale_hooks hooks_;
  std::uint64_t launches_ = 0;
  random_bits random_;

  std::vector<recent_store> stores_;
  std::vector<std::array<access_stamp, remembered_readers>> readers_;  ///< By the store's slot.
  /// The allocations that this launch has stored to, as a filter of one bit each.
  std::uint64_t written_ = 0;
  /// The serials of those that it has written with an atomic or volatile access.
  std::set<std::uint64_t> holding_flags_;
  lane_mask stale_lanes_ = 0;
  lane_mask unset_lanes_ = 0;
};

}  // namespace scanlab::emulator
