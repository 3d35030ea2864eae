// The emulator's side of host/hold_abi.hpp: a schedule that keeps one block from one write.
#include <algorithm>

#include "verify/emulator/host/hold_abi.hpp"
#include "verify/emulator/machine/execute/spins.hpp"
#include "verify/emulator/machine/strategy.hpp"
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// Warps take turns of one instruction, so that each write is seen before it happens.
class holding_schedule final : public schedule_strategy {
 public:
  explicit holding_schedule(device_address address) : address_(address) {}

  [[nodiscard]] const std::string& waiting_line() const { return waiting_line_; }

  void begin(const launch_view& launch) override {
    blocks_ = launch.shape.grid.count();
    // A loop that counts its rounds is never parked, so a long wait must count as stuck too.
    patience_ = launch.options.step_limit / 2;
    is_released_ = false;
    last_poll_ = nullptr;
  }

  bool admits_block(const schedule_choices& choices) override {
    constexpr u32 most_resident = 4;
    if (choices.resident_blocks >= most_resident && !choices.runnable.empty()) return false;
    turns_held_ = 0;
    wakings_ = 0;
    return true;
  }

  warp_turn next_turn(const schedule_choices& choices) override {
    launch_state& run = *state_of(*choices.runnable.front()).run;
    const auto held = [&](const warp_view* warp) { return is_held(*warp); };
    if (std::ranges::any_of(run.runnable, held)) {
      while (!is_released_ && std::ranges::all_of(run.runnable, held)) {
        if (!wake_others(run)) release(choices);
      }
      if (!is_released_ && ++turns_held_ > patience_) release(choices);
    }
    do {
      turn_ = (turn_ + 1) % run.runnable.size();
    } while (held(run.runnable[turn_]));
    const ptx_instruction& next = *run.runnable[turn_]->next;
    if (next.synchronising && next.opcode != ptx_opcode::st && next.space != state_space::shared) {
      last_poll_ = &next;
    }
    return {.warp = turn_};
  }

 private:
  [[nodiscard]] bool is_held(const warp_view& warp) const {
    const ptx_instruction& next = *warp.next;
    const bool writes = next.opcode == ptx_opcode::st || next.opcode == ptx_opcode::atom ||
                        next.opcode == ptx_opcode::red;
    if (is_released_ || !writes || next.addresses.empty()) return false;
    lane_mask lanes = state_of(warp).lanes;
    if (next.guard.is_register()) lanes &= warp.truth(next.guard);
    const ptx_operand& place = next.addresses.front();
    const u64 offset = place.is_register() ? place.value : 0;
    for (const unsigned lane : each_lane(lanes)) {
      if (warp.value(place, lane) + offset == address_) return true;
    }
    return false;
  }

  /// The scheduler does this when nothing can run, and to it a held warp can.
  bool wake_others(launch_state& run) {
    constexpr u32 most_wakings = 256;
    constexpr u32 longest_idle_time_log2 = 40;
    if (++wakings_ > most_wakings) return false;
    run.idle_time += u64{1} << std::min(wakings_, longest_idle_time_log2);
    wake_on_changed_memory(run);
    wake_outward_spins(run);
    return true;
  }

  void release(const schedule_choices& choices) {
    is_released_ = true;
    if (choices.resident_blocks == 1 && choices.started_blocks == blocks_) return;
    waiting_line_ = last_poll_ != nullptr ? where(*last_poll_) : "a line that polls nothing";
  }

  device_address address_;
  std::string waiting_line_;
  u64 blocks_ = 0;
  u64 patience_ = 0;
  bool is_released_ = false;
  const ptx_instruction* last_poll_ = nullptr;
  std::size_t turn_ = 0;
  // Both start again when a block does.
  u64 turns_held_ = 0;
  u32 wakings_ = 0;
};

std::unique_ptr<holding_schedule> holding;

void begin_hold(const void* address) {
  after_queued_work([&](context& state) {
    holding = std::make_unique<holding_schedule>(address_of(address));
    state.gpu.set_strategy(holding.get());
  });
}

const char* end_hold() {
  after_queued_work([](context& state) { state.gpu.set_strategy(state.searched.get()); });
  return holding != nullptr ? holding->waiting_line().c_str() : "";
}

}  // namespace

extern "C" const abi::hold_v1 scanlab_emulator_control_v1_hold{begin_hold, end_hold};

}  // namespace scanlab::emulator::runtime
