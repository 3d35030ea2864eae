// Which stores a load must see because of sequentially consistent fences, such as __threadfence().
//
// PTX puts these fences in one order, and whatever follows a fence sees whatever came before an
// earlier fence. That is why two threads that each store, fence and load cannot both miss the
// other's store. `happens_before` leaves this order out, as a program cannot know it in advance.
//
// Here the order is the one in which the fences ran, with one exception: see `may_go_first`. It is
// kept for whole blocks, so it may oblige a load that PTX leaves free, but never the reverse.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/happens_before.hpp"

namespace scanlab::emulator {

class fence_order {
 public:
  explicit fence_order(happens_before& order) : order_(order) {}

  void begin_launch(const ptx_kernel& kernel);
  void begin_block(const block_view& block);
  /// An access to global memory. Call it once a load has been given its value.
  void add_access(const warp_view& warp, const memory_access& access) {
    if (has_fences_) record(warp, access);
  }
  /// Call it after `happens_before` has heard of the fence.
  void add_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes);

  /// Whether the fences put an access before what this warp does next.
  [[nodiscard]] bool precedes(access_stamp earlier, const warp_view& warp) const;
  /// The warp has missed a store. If its block may have gone first for that, it now stays first.
  void add_miss(const warp_view& warp);

 private:
  /// Sets of allocations, with one bit for each. All after the 63rd share the last bit.
  struct allocations_used {
    std::uint64_t read = 0;
    std::uint64_t written = 0;
  };

  struct block_fences {
    vector_clock fenced;    ///< What came before the block's own fences.
    vector_clock must_see;  ///< That, and what came before the fences that precede them.
    allocations_used so_far;
    allocations_used before_fences;
    bool has_read_flag = false;  ///< It has made an atomic or volatile read.
    bool has_acquired = false;  ///< It has fenced or acquired since, so it may follow other blocks.
  };

  void record(const warp_view& warp, const memory_access& access);
  void exchange(block_fences& block, memory_order order, thread_scope scope);
  std::uint64_t bit_of(const device_allocation& allocation);
  [[nodiscard]] bool may_go_first(const block_fences& block) const;
  [[nodiscard]] bool covers(const vector_clock& clock, access_stamp stamp) const;

  happens_before& order_;
  bool has_fences_ = false;           ///< Whether the kernel has a sequentially consistent fence.
  std::vector<block_fences> blocks_;  ///< By slot.
  vector_clock passed_on_;   ///< The `must_see` of each block, as of its last release to others.
  vector_clock went_first_;  ///< The `fenced` of the blocks that went first. All must see it.
  allocations_used after_fences_;       ///< By any block that may have followed a fence.
  std::vector<std::uint64_t> serials_;  ///< Of the allocations, in the order of their bits.
};

}  // namespace scanlab::emulator
