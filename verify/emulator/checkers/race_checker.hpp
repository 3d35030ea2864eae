// Races in shared and global memory, by the PTX memory model.
//
// Two accesses race if they overlap, one of them writes, nothing orders them, and they are not
// "morally strong": both atomic or volatile, of one size, and each within the other's scope.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/access_history.hpp"
#include "verify/emulator/checkers/access_sites.hpp"
#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/checkers/flag_traffic.hpp"
#include "verify/emulator/checkers/stale_reads.hpp"

namespace scanlab::emulator {

class race_checker final : public observer {
 public:
  race_checker(finding_log& log, happens_before& order, const stale_reads& stale)
      : log_(log), order_(order), stale_(stale), flags_(order) {}

  void set_strict_volatile(bool strict) { strict_volatile_ = strict; }

  void on_launch_begin(const launch_view& launch) override;
  void on_launch_end(const launch_view& launch, bool completed) override;
  void on_block_begin(const block_view& block) override;
  void on_exit(const warp_view& warp, const ptx_instruction& instruction, lane_mask lanes) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_async_commit(const warp_view& warp, lane_mask lanes) override;
  void on_async_wait(const warp_view& warp, lane_mask lanes, std::uint32_t pending) override;

 private:
  /// One lane's part of the access that is being checked.
  struct lane_access {
    const warp_view& warp;
    const memory_access& access;
    access_stamp horizon;  ///< Stamps below it are ordered before every lane.
    unsigned lane = 0;
    std::uint64_t location = 0;
    access_stamp stamp;
  };

  struct copy_in_flight {
    std::uint64_t location = 0;
    access_stamp stamp;
    std::uint32_t size = 0;
    std::uint32_t group = 0;
  };

  struct warp_copies {
    std::vector<copy_in_flight> copies;
    per_lane<std::uint32_t> groups_committed{};
  };

  [[nodiscard]] bool is_ordered(access_stamp earlier, const lane_access& now) const {
    return earlier < now.horizon || order_.precedes(earlier, now.warp, now.lane);
  }
  lane_mask check_quietly(const warp_view& warp, const memory_access& access, access_stamp common,
                          access_stamp horizon);
  void start_copy(lane_access& now);
  void check_read(history_cell& cell, const lane_access& now);
  void check_write(history_cell& cell, const lane_access& now);
  void remember(history_cell& cell, access_stamp added, const lane_access& now) const;
  [[nodiscard]] int distance(access_stamp a, access_stamp b) const;
  void pass_flags(const lane_access& now);
  bool observes(const lane_access& now);

  bool judge(access_stamp earlier, const history_cell& cell, const lane_access& now);
  bool are_morally_strong(access_stamp earlier, const lane_access& now);
  [[nodiscard]] bool writes_same_value(access_stamp earlier, const lane_access& now) const;
  bool misuses_volatile(access_stamp earlier, const lane_access& now);
  void report(access_stamp earlier, const lane_access& now, bool same_value);

  finding_log& log_;
  happens_before& order_;
  const stale_reads& stale_;
  flag_traffic flags_;
  access_sites sites_;
  access_history history_;
  code_flow flow_;
  std::vector<warp_copies> copies_;  ///< By the warp's slot, up to the last that has copied.
  bool strict_volatile_ = false;
};

}  // namespace scanlab::emulator
