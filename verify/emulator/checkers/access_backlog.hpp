// Plain reads of one block's shared memory that the race checker has put off recording.
//
// Between two barriers, most kernels only read an array or only write it. A read of an array that
// nothing has written since the last barrier cannot race yet. It matters only if a write comes
// before the next barrier. So it waits here, and the barrier usually drops it unseen.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/stamp.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

class access_backlog {
 public:
  struct read {
    read(const warp_view& reader, const memory_access& load, access_stamp of_thread_0);

    const warp_view* warp;
    access_stamp common;
    lane_mask lanes;
    std::uint32_t size;
    per_lane<std::uint32_t> offsets;
  };

  void begin_block() { copied_ = 0; }

  /// Every access calls this first, with the stamp of the block's last barrier.
  void catch_up(access_stamp barrier) {
    if (barrier == barrier_) return;
    barrier_ = barrier;
    written_ = copied_;
    clear();
  }

  /// Keeps a plain read, unless it may race or there is no more room.
  bool put_off(const warp_view& warp, const memory_access& load, access_stamp common);
  /// Notes a write. True if the reads that are kept must be recorded before it is checked.
  bool meets_reads(const memory_access& write);

  [[nodiscard]] const std::vector<read>& reads() const { return reads_; }
  void clear() {
    reads_.clear();
    read_ = 0;
  }

 private:
  /// Bit i stands for the pages of 1 KiB whose number is i modulo 64. No page holds two arrays.
  using page_set = std::uint64_t;

  access_stamp barrier_;
  page_set read_ = 0;
  page_set written_ = 0;
  page_set copied_ = 0;  ///< An asynchronous copy may go on writing past a barrier.
  std::vector<read> reads_;
};

}  // namespace scanlab::emulator
