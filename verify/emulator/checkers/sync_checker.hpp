// Barriers that only part of a block reaches, and warp masks that name the wrong lanes.
//
// A GPU lets a barrier go once the missing threads have exited, so these faults seldom hang. A
// thread that simply returns early is fine. One that goes around the barrier and carries on with
// the code after it is reported.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

class sync_checker final : public observer {
 public:
  explicit sync_checker(finding_log& log) : log_(log) {}

  void on_launch_begin(const launch_view& launch) override;
  void on_block_begin(const block_view& block) override;
  void on_exit(const warp_view& warp, const ptx_instruction& instruction, lane_mask lanes) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_barrier_arrive(const warp_view& warp, const barrier_arrival& arrival) override;
  void on_barrier_release(const block_view& block, const barrier_release& release) override;
  void on_collective(const warp_view& warp, const warp_collective& collective) override;

 private:
  struct warp_trail {
    /// Each lane's last access or barrier, as its index in the code plus one.
    per_lane<std::uint32_t> last_seen{};
    lane_mask gone_since_barrier = 0;
    lane_mask gone_since_collective = 0;
  };

  /// A thread at a barrier or a collective.
  struct waiting_thread {
    const ptx_instruction* instruction = nullptr;
    const warp_view* warp = nullptr;
    unsigned lane = 0;
  };

  void mark(const warp_view& warp, const ptx_instruction& instruction, lane_mask lanes);
  void check_active_mask(const warp_view& warp, const warp_collective& shuffle);
  lane_mask lanes_that_went_around(const warp_view& warp, lane_mask gone,
                                   const ptx_instruction& meeting);

  finding_log& log_;
  const ptx_kernel* kernel_ = nullptr;
  code_flow flow_;
  std::vector<warp_trail> warps_;
  std::vector<waiting_thread> first_at_barrier_;  ///< By the block's slot.
};

}  // namespace scanlab::emulator
