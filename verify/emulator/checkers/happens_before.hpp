// Which accesses of a launch are ordered before what a thread does now.
//
// Most order comes from barriers, and one time for each block and one for each warp hold that.
// Only fences, flags and barriers of part of a block need vector clocks, and a kernel that has none
// of them never makes one.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/clock.hpp"
#include "verify/emulator/checkers/stamp.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

/// Order that is on its way from a release to an acquire, by the scope that it can cross.
struct scoped_clocks {
  vector_clock block;
  vector_clock device;

  [[nodiscard]] bool empty() const { return block.empty() && device.empty(); }
  void join(const scoped_clocks& other) {
    block.join(other.block);
    device.join(other.device);
  }
};

constexpr bool acquires(memory_order order) {
  return order == memory_order::acquire || order >= memory_order::acq_rel;
}
constexpr bool releases(memory_order order) { return order >= memory_order::release; }
constexpr std::uint32_t thread_in_block(const warp_view& warp, unsigned lane) {
  return warp.index * warp_size + lane;
}
constexpr std::uint32_t block_number(const warp_view& warp) {
  return static_cast<std::uint32_t>(warp.block->linear);
}

/// The smallest group that holds two threads.
enum class kinship : std::uint8_t { thread, warp, block, grid };

/// A time at which copies that signal an mbarrier are complete, and a clock that knows of them.
struct copy_landing {
  logical_time time = 0;
  vector_clock clock;
};

class happens_before final : public observer {
 public:
  /// The time of the accesses that a block makes now.
  [[nodiscard]] logical_time now(const warp_view& warp) const { return block_state(warp).now; }
  /// Moves the block on to a later time, and returns it.
  logical_time tick(const block_view& block);
  /// The block that had this time, which must be of the current launch.
  [[nodiscard]] std::uint32_t block_at(logical_time time) const {
    return owner_at(time) & ~copies_bit;
  }

  [[nodiscard]] kinship kinship_of(access_stamp a, access_stamp b) const {
    if (block_at(a.time()) != block_at(b.time())) return kinship::grid;
    if (a.thread() / warp_size != b.thread() / warp_size) return kinship::block;
    return a.thread() != b.thread() ? kinship::warp : kinship::thread;
  }

  /// Stamps below this are of earlier launches. Time goes on from launch to launch, so that no
  /// record of accesses needs clearing, unless `restarted`.
  [[nodiscard]] access_stamp launch_start() const { return access_stamp(launch_start_); }
  /// Whether this launch began with time set back to its start.
  [[nodiscard]] bool restarted() const { return launch_start_ == times_in_chunk; }
  /// Stamps of the warp's own block below this came before its last barrier.
  [[nodiscard]] access_stamp last_barrier(const warp_view& warp) const {
    return access_stamp(block_state(warp).barrier_time);
  }

  /// Whether an access of this launch is ordered before whatever the lane does next.
  [[nodiscard]] bool precedes(access_stamp earlier, const warp_view& warp, unsigned lane) const {
    if (earlier.in_flight()) return false;
    const std::uint32_t owner = owner_at(earlier.time());
    if ((owner & ~copies_bit) == block_number(warp) && earlier < last_barrier(warp)) return true;
    if (owner == block_number(warp)) {
      if (earlier.thread() == thread_in_block(warp, lane)) return true;
      const bool same_warp = earlier.thread() / warp_size == warp.index;
      if (same_warp && earlier.time() < warps_[warp.slot].sync_time) return true;
    }
    return has_clocks_ && is_known(earlier, warp, lane);
  }

  /// What a strong write publishes. Call it once the write has its stamp.
  scoped_clocks release(const warp_view& warp, unsigned lane, const memory_access& write);
  /// A strong read has found a publication. `from_own_block` is all of it that needs no wide scope.
  void acquire(const warp_view& warp, unsigned lane, const memory_access& read,
               const vector_clock& from_own_block, const vector_clock& from_others);

  /// Accesses that get this time are no thread's own. They come before the block's next barrier,
  /// and before the lanes that `learn` the clock.
  copy_landing land_copies(const block_view& block);
  void learn(const warp_view& warp, lane_mask lanes, const vector_clock& news) {
    warps_[warp.slot].teach(lanes, news);
  }
  /// Whether some `fence.proxy.async` for the space has come after the access.
  [[nodiscard]] bool is_proxy_fenced(access_stamp earlier, state_space space) const {
    return covers(space == state_space::shared ? proxy_fenced_shared_ : proxy_fenced_global_,
                  earlier);
  }
  /// If not, only barriers have ordered threads so far.
  [[nodiscard]] bool has_clocks() const { return has_clocks_; }

  // For explaining a race.
  /// The access got its time from `land_copies`.
  [[nodiscard]] bool landed_at_mbarrier(access_stamp earlier) const {
    return (owner_at(earlier.time()) & copies_bit) != 0;
  }
  /// A flag that the warp has read would order the access, if only a fence followed.
  [[nodiscard]] bool awaits_fence(access_stamp earlier, const warp_view& warp) const;
  /// Some thread of the warp's block is ordered after the access.
  [[nodiscard]] bool known_in_block(access_stamp earlier, const warp_view& warp) const;
  /// The warp's last fence or acquire was of block scope, though it had news from other blocks.
  [[nodiscard]] bool acquired_narrowly(const warp_view& warp) const {
    return warps_[warp.slot].acquired_narrowly;
  }

  void on_launch_begin(const launch_view& launch) override;
  void on_block_begin(const block_view& block) override;
  void on_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) override;
  void on_proxy_fence(const warp_view& warp, const ptx_instruction& fence,
                      lane_mask lanes) override;
  void on_barrier_arrive(const warp_view& warp, const barrier_arrival& arrival) override;
  void on_barrier_release(const block_view& block, const barrier_release& release) override;
  void on_collective(const warp_view& warp, const warp_collective& collective) override;

 private:
  /// Blocks take times in chunks of this many, which keeps the table of their owners small.
  static constexpr logical_time times_in_chunk = 16;
  static constexpr std::size_t barriers_in_block = 16;
  /// To a clock, the copies of block b that landed at an mbarrier are the block b | copies_bit.
  static constexpr std::uint32_t copies_bit = 1U << 31U;

  /// What a whole warp or block has learned. The model wants a flag and its fence in one thread,
  /// but GPUs also honour a barrier between them, and much code relies on that. So barriers pass
  /// `pending` and `fenced` on.
  struct knowledge {
    vector_clock known;
    scoped_clocks pending;  ///< Read from flags; a fence will make it known.
    scoped_clocks fenced;   ///< Before a fence; the next strong write will publish it.

    void join(const knowledge& other);
  };

  struct block_order {
    logical_time now = 0;
    logical_time barrier_time = 0;
    knowledge common;
    std::vector<knowledge> arrivals;  ///< At each barrier that has a thread count, once used.
  };

  struct warp_order {
    logical_time sync_time = 0;  ///< Of the last __syncwarp of all its lanes.
    bool acquired_narrowly = false;
    knowledge common;
    std::vector<vector_clock> lanes;  ///< What each lane knows besides, once any does.

    void teach(lane_mask learners, const vector_clock& news);
    void pool_lanes();
  };

  [[nodiscard]] const block_order& block_state(const warp_view& warp) const {
    return blocks_[warp.block->slot];
  }
  [[nodiscard]] std::uint32_t owner_at(logical_time time) const {
    return owners_[(time - launch_start_) / times_in_chunk];
  }
  [[nodiscard]] bool covers(const vector_clock& clock, access_stamp earlier) const;
  [[nodiscard]] bool is_known(access_stamp earlier, const warp_view& warp, unsigned lane) const;
  logical_time take_chunk(const block_view& block);
  vector_clock past_of(const warp_view& warp, lane_mask lanes);

  logical_time launch_start_ = 0;
  std::vector<std::uint32_t> owners_;  ///< The block that took each chunk of this launch.
  std::vector<block_order> blocks_;
  std::vector<warp_order> warps_;
  vector_clock proxy_fenced_shared_;
  vector_clock proxy_fenced_global_;
  bool has_clocks_ = false;
};

}  // namespace scanlab::emulator
