// What one run tells the search: its synchronising accesses, in the order in which they happened.
//
// A record holds no pointer, so a run in another process can write it to shared memory.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "verify/emulator/host/search_order.hpp"
#include "verify/emulator/machine/lanes.hpp"

namespace scanlab::emulator {

inline constexpr std::size_t max_searched_warps = 1024;  ///< In one launch.
inline constexpr std::size_t max_searched_steps = 1024;  ///< In one run.

/// A warp's place in its grid: the block's linear index times the warps of a block, plus its own.
using warp_number = std::uint64_t;
using warp_set = std::bitset<max_searched_warps>;
using step_set = std::bitset<max_searched_steps>;

/// The bytes that one warp-wide access touches.
class footprint {
 public:
  void add(std::uint64_t first, std::uint64_t size, bool writes) {
    writes_ = writes_ || writes;
    if (count_ != 0 && ranges_[count_ - 1] == range{first, first + size}) return;
    if (count_ == ranges_.size()) {
      ranges_.back() = {0, UINT64_MAX};  // Too many bytes cost schedules; too few would miss some.
    } else {
      ranges_[count_++] = {first, first + size};
    }
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] bool writes() const { return writes_; }

  /// Whether it can matter which of the two comes first.
  [[nodiscard]] bool conflicts_with(const footprint& other) const {
    if (!writes_ && !other.writes_) return false;
    return std::ranges::any_of(ranges(), [&](const range& mine) {
      return std::ranges::any_of(other.ranges(), [&](const range& theirs) {
        return mine.first < theirs.end && theirs.first < mine.end;
      });
    });
  }

  /// True only if each range of `other` lies in one of these.
  [[nodiscard]] bool contains(const footprint& other) const {
    return std::ranges::all_of(other.ranges(), [&](const range& theirs) {
      return std::ranges::any_of(ranges(), [&](const range& mine) {
        return mine.end != UINT64_MAX && mine.first <= theirs.first && theirs.end <= mine.end;
      });
    });
  }

 private:
  struct range {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    bool operator==(const range&) const = default;
  };

  [[nodiscard]] std::span<const range> ranges() const { return {ranges_.data(), count_}; }

  per_lane<range> ranges_{};
  std::size_t count_ = 0;
  bool writes_ = false;
};

struct warp_access {
  warp_number warp = 0;
  /// Empty if the warp touched nothing after all: no lane's guard held, or its spin was parked.
  footprint bytes;
};

struct search_step {
  warp_access access;
  std::uint32_t launch = 0;   ///< Counts the run's launches.
  warp_set ready;             ///< The warps that could have taken this step.
  step_set follows;           ///< The steps that program order and barriers put before it.
  bool may_be_stale = false;  ///< It is a load that may miss the last store.
  bool is_stale = false;

  /// As an entry of `run_plan::order`.
  [[nodiscard]] std::uint64_t in_order() const { return access.warp + (is_stale ? stale_step : 0); }
};

/// Why a search cannot vouch for all schedules.
enum class search_gap : std::uint8_t {
  none,
  schedule_limit,
  too_many_warps,
  too_many_steps,
  not_repeatable,
  several_threads,
  unusual_wait,
};

struct run_record {
  std::size_t size = 0;
  search_gap gap = search_gap::none;
  /// Of the launches, and of what they read and wrote. Two runs of one schedule must agree in it.
  std::uint64_t digest = 0;
  std::array<search_step, max_searched_steps> steps;
};

/// Accesses that need not come next: every order in which one does has been run already. Each stays
/// asleep until a step conflicts with it (Godefroid, 1996).
class sleep_set {
 public:
  void add(const warp_access& access) {
    if (!access.bytes.empty()) sleepers_.push_back(access);
  }

  void wake_for(const warp_access& step) {
    std::erase_if(sleepers_, [&](const warp_access& sleeper) {
      return sleeper.warp == step.warp || sleeper.bytes.conflicts_with(step.bytes);
    });
  }

  [[nodiscard]] warp_set warps() const {
    warp_set asleep;
    for (const warp_access& sleeper : sleepers_) asleep.set(sleeper.warp);
    return asleep;
  }

 private:
  std::vector<warp_access> sleepers_;
};

/// How a run is to begin. After that it goes as it likes, and every load sees the latest store.
struct run_plan {
  std::vector<std::uint64_t> order;  ///< Who takes each of the first steps; see `stale_step`.
  sleep_set asleep;                  ///< Just before the last of those.
};

/// The set must not be empty.
inline warp_number lowest(const warp_set& warps) {
  warp_number warp = 0;
  while (!warps.test(warp)) ++warp;
  return warp;
}

}  // namespace scanlab::emulator
