// The asynchronous copies that are in flight, and what completes them.
//
// A copy's accesses are in the history from its start, with stamps that race with everything. When
// the copy is known to be complete it "lands": its stamps get a time, and can then be ordered.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "verify/emulator/checkers/access_history.hpp"
#include "verify/emulator/checkers/happens_before.hpp"

namespace scanlab::emulator {

/// Bulk copies out of shared memory have groups of their own. Those into it signal an mbarrier.
enum class copy_kind : std::uint8_t { plain, bulk_out, bulk_in };

copy_kind kind_of_copy(const ptx_instruction& copy);

class copies_in_flight {
 public:
  copies_in_flight(happens_before& order, access_history& history)
      : order_(order), history_(history) {}

  /// One lane's load or store.
  void start(const warp_view& warp, const memory_access& access, std::uint64_t location,
             access_stamp stamp);
  void commit(const warp_view& warp, lane_mask lanes, copy_kind kind);
  void wait(const warp_view& warp, lane_mask lanes, copy_kind kind, std::uint32_t pending,
            bool sources_only);
  void follow(const warp_view& warp, lane_mask lanes, std::uint32_t barrier, mbarrier_event event);

  void exit(const warp_view& warp, lane_mask lanes);
  void end_block(const block_view& block);
  void end_launch();

 private:
  struct copy {
    std::uint64_t location = 0;
    access_stamp stamp;
    std::uint64_t number = 0;  ///< Among its warp's.
    std::uint32_t size = 0;
    std::uint32_t group = 0;
    copy_kind kind = copy_kind::plain;
    bool signals = false;  ///< An mbarrier waits for it.

    [[nodiscard]] unsigned lane() const { return stamp.thread() % warp_size; }
  };

  struct warp_copies {
    std::vector<copy> copies;
    std::uint64_t started = 0;
    std::uint64_t bulk_start = 0;  ///< No bulk copy from this number on has its mbarrier yet.
    std::array<per_lane<std::uint32_t>, 3> groups_committed{};  ///< By kind.

    per_lane<std::uint32_t>& groups(copy_kind kind) {
      return groups_committed[static_cast<std::size_t>(kind)];
    }
  };

  /// Some copies of one warp, for which an mbarrier waits.
  struct copy_range {
    std::uint32_t warp_slot = 0;
    lane_mask lanes = 0;
    copy_kind kind = copy_kind::plain;
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    [[nodiscard]] bool holds(const copy& one) const {
      return one.kind == kind && has_lane(lanes, one.lane()) && first <= one.number &&
             one.number < end;
    }
  };

  struct mbarrier_copies {
    std::vector<copy_range> current;  ///< Of the phase that has not ended.
    std::vector<copy_range> ended;    ///< Complete, but no thread has waited for them yet.
    vector_clock landed;              ///< What a wait teaches its thread.
  };

  void land(const copy& one, logical_time time);
  void await(const warp_view& warp, lane_mask lanes, copy_kind kind, mbarrier_copies& barrier);
  void pass(const warp_view& warp, lane_mask lanes, mbarrier_copies& barrier);

  happens_before& order_;
  access_history& history_;
  std::vector<warp_copies> warps_;  ///< By slot, up to the last that has copied.
  /// By the block's slot, and then by offset.
  std::map<std::uint32_t, std::map<std::uint32_t, mbarrier_copies>> barriers_;
};

}  // namespace scanlab::emulator
