// Runs launches by a plan, and records what happened.
//
// All blocks start at once. Every warp runs until it stands before a synchronising access, and only
// then is one of them chosen to make its access: that is a step. Whatever lies between two steps
// touches only memory that no other warp may touch meanwhile, or else the race checker objects.
#pragma once

#include <optional>
#include <set>
#include <thread>
#include <tuple>
#include <vector>

#include "verify/emulator/machine/machine.hpp"
#include "verify/emulator/machine/strategy.hpp"
#include "verify/emulator/observer.hpp"
#include "verify/emulator/search/run_record.hpp"

namespace scanlab::emulator {

/// Schedules the machine's launches for as long as it lives.
class planned_schedule final : public schedule_strategy, public observer {
 public:
  planned_schedule(machine& device, run_plan plan, run_record& record);
  ~planned_schedule() override;

  void begin(const launch_view& launch) override;
  warp_turn next_turn(const schedule_choices& choices) override;
  /// For `stale_hooks`: whether a load that may miss the last store does so in this run.
  bool takes_old_value(const warp_view& warp, const memory_access& load);

  void on_free(const device_allocation& allocation) override;
  void on_launch_end(const launch_view& launch, bool completed) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_barrier_release(const block_view& block, const barrier_release& release) override;

 private:
  void digest(std::span<const std::byte> bytes);
  void digest_last_access();
  void end_turn(const schedule_choices& choices);
  [[noreturn]] void refuse_order(const std::string& reason);
  void check_wakes(const schedule_choices& choices, bool may_wake);
  warp_number choose(const warp_set& ready);
  void begin_step(warp_number warp, const warp_set& ready);
  warp_turn turn_in_rotation(const schedule_choices& choices);

  machine& device_;
  run_plan plan_;
  run_record& record_;
  std::uint32_t launches_ = 0;
  std::thread::id launcher_;
  /// Digested at the next event, as an observer hears of a store before its bytes are there.
  std::vector<std::span<const std::byte>> last_access_;
  bool searching_ = false;  ///< Whether this launch's steps are planned and recorded.

  std::vector<step_set> past_;  ///< By warp: what its next step follows.
  /// By warp: where it stood before the current turn; null if it could not run.
  std::vector<const ptx_instruction*> stood_at_;
  std::optional<warp_number> running_;
  search_step* step_ = nullptr;  ///< Null unless the current turn is a step.
  /// The loads of this launch that have had an old value, by warp, instruction and address.
  std::set<std::tuple<warp_number, const ptx_instruction*, device_address>> stale_loads_;
  bool barrier_released_ = false;
  std::size_t rotation_ = 0;
};

}  // namespace scanlab::emulator
