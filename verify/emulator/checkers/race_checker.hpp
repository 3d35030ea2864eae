// Races in shared and global memory, by the PTX memory model.
//
// Two accesses race if they overlap, one of them writes, nothing orders them, and they are not
// "morally strong": both atomic or volatile, of one size, and each within the other's scope.
// race_volatile.hpp has the volatile accesses that are reported all the same.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/access_backlog.hpp"
#include "verify/emulator/checkers/access_history.hpp"
#include "verify/emulator/checkers/access_sites.hpp"
#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/checkers/flag_traffic.hpp"
#include "verify/emulator/checkers/race_copies.hpp"
#include "verify/emulator/checkers/race_report.hpp"
#include "verify/emulator/checkers/stale_reads.hpp"

namespace scanlab::emulator {

class race_checker final : public observer {
 public:
  race_checker(finding_log& log, happens_before& order, const stale_reads& stale)
      : log_(log), order_(order), stale_(stale), flags_(order), copies_(order, history_) {}

  void set_strict_volatile(bool strict) { strict_volatile_ = strict; }

  void on_launch_begin(const launch_view& launch) override;
  void on_launch_end(const launch_view& launch, bool completed) override;
  void on_block_begin(const block_view& block) override;
  void on_access(const warp_view& warp, const memory_access& access) override;

  void on_block_end(const block_view& block) override { copies_.end_block(block); }
  void on_exit(const warp_view& warp, const ptx_instruction& /*instruction*/,
               lane_mask lanes) override {
    copies_.exit(warp, lanes);
  }
  void on_async_commit(const warp_view& warp, lane_mask lanes) override {
    copies_.commit(warp, lanes, copy_kind::plain);
  }
  void on_async_wait(const warp_view& warp, lane_mask lanes, std::uint32_t pending) override {
    copies_.wait(warp, lanes, copy_kind::plain, pending, false);
  }
  void on_bulk_commit(const warp_view& warp, lane_mask lanes) override {
    copies_.commit(warp, lanes, copy_kind::bulk_out);
  }
  void on_bulk_wait(const warp_view& warp, lane_mask lanes, std::uint32_t pending,
                    bool sources_only) override {
    copies_.wait(warp, lanes, copy_kind::bulk_out, pending, sources_only);
  }
  void on_mbarrier(const warp_view& warp, lane_mask lanes, std::uint32_t offset,
                   mbarrier_event event) override {
    copies_.follow(warp, lanes, offset, event);
  }

 private:
  /// Who makes an access, and when.
  struct lane_visit {
    const warp_view& warp;
    access_stamp horizon;  ///< Stamps below it are ordered before every lane.
    unsigned lane = 0;
    access_stamp stamp;
  };

  /// One lane's part of the access that is being checked, or just one cell of that.
  struct lane_access : lane_visit {
    const memory_access& access;
    std::uint64_t location = 0;
    std::uint32_t bytes = 0;
  };

  [[nodiscard]] bool is_ordered(access_stamp earlier, const lane_visit& now) const {
    return earlier < now.horizon || order_.precedes(earlier, now.warp, now.lane);
  }
  void record_backlog(access_backlog& backlog, access_stamp horizon);
  lane_mask check_quietly(const warp_view& warp, const memory_access& access, access_stamp common,
                          access_stamp horizon);
  void check_lane(lane_access now);
  void check_read(history_cell& cell, const lane_access& now);
  void check_path_of_read(access_stamp write, const lane_access& now);
  void check_write(history_cell& cell, const lane_access& now);
  void remember(history_cell& cell, access_stamp added, const lane_visit& now) const;
  [[nodiscard]] int distance(access_stamp a, access_stamp b) const;
  void pass_flags(const lane_access& now);
  void read_flag(const flag_access& read, std::span<const flag_write> writes,
                 const lane_access& now);
  bool observes(const lane_access& now);

  bool judge(access_stamp earlier, const history_cell& cell, const lane_access& now);
  bool are_morally_strong(access_stamp earlier, const lane_access& now);
  bool spares_cell(const access_site& wide, const access_site& narrow, const lane_access& now);
  race race_with(access_stamp earlier, const lane_access& now);
  void report(access_stamp earlier, const lane_access& now, race_cause cause);

  finding_log& log_;
  happens_before& order_;
  const stale_reads& stale_;
  flag_traffic flags_;
  access_sites sites_;
  access_history history_;
  std::vector<access_backlog> backlogs_;  ///< By the block's slot.
  copies_in_flight copies_;
  code_flow flow_;
  std::vector<flag_write> overlapped_;  ///< Scratch of `pass_flags`.
  bool strict_volatile_ = false;
};

}  // namespace scanlab::emulator
