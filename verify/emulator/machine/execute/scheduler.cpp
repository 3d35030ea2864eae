#include "verify/emulator/machine/execute/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/hang.hpp"
#include "verify/emulator/machine/execute/paths.hpp"
#include "verify/emulator/machine/execute/spins.hpp"

namespace scanlab::emulator {
namespace {

/// Parked paths are looked at after each synchronising write. This is for those that wait for a
/// plain one.
constexpr u64 turns_between_checks = 256;

// A spin through a barrier or on the clock is woken whenever nothing else can run. It is given a
// few rounds before more blocks are asked for, and many before it counts as hung.
constexpr u32 rounds_before_starting_blocks = 2;
constexpr u32 rounds_before_hang = 256;
constexpr u32 longest_idle_time_log2 = 40;

/// A loop that counts its rounds is never parked. So a launch in which no block finishes gives way
/// to the others after this many instructions.
constexpr u64 busy_steps = u64{1} << 20U;

constexpr u64 steps_between_pulses = u64{1} << 14U;

/// The pool keeps no more than this for the next launch.
constexpr u64 pool_bytes_kept = u64{8} << 20U;

/// Keeps the storage of an earlier block.
template <class T>
void refill(std::vector<T>& storage, std::size_t bytes, std::byte value) {
  storage.resize(bytes / sizeof(T));
  if (bytes != 0) std::memset(storage.data(), static_cast<int>(value), bytes);
}

void start_warp(warp_state& warp, block_state& block, launch_state& run, u32 index) {
  const ptx_kernel& kernel = *run.kernel;
  refill(warp.register_storage, kernel.register_rows * row_bytes, std::byte{0});
  warp.stack_stride = kernel.stack_bytes;
  refill(warp.stack, warp.stack_stride * warp_size, unset_byte);
  static_cast<warp_view&>(warp) = {
      .block = &block,
      .index = index,
      .slot = block.slot * run.warps_per_block + index,
      .alive = static_cast<lane_mask>(low_bits(run.shape.block.count() - index * warp_size)),
      .next = kernel.code.data(),
      .registers = reinterpret_cast<std::byte*>(warp.register_storage.data())};
  warp.run = &run;
  warp.home = &block;
  warp.lanes = warp.alive;
  warp.from_rank = 0;
  warp.rank_limit = no_rank;
  warp.recording = 0;
  warp.carry = 0;
  warp.steps_unshared = 0;
  warp.gathering = {};
  warp.listed_as_spinning = false;
  for (spin_watch& watch : warp.spins) {
    watch.loop = 0;
    watch.now = spin_watch::phase::counting;
  }
  for (std::vector<u64>& calls : warp.call_stacks) calls.clear();
  warp.runnable_index = static_cast<u32>(run.runnable.size());
  run.runnable.push_back(&warp);
}

/// Whether another launch, or the host, could be what ends one of its loops.
bool may_poll(const ptx_kernel& kernel) {
  return std::ranges::any_of(kernel.code, [](const ptx_instruction& one) {
    return one.synchronising && (one.opcode == ptx_opcode::ld || one.opcode == ptx_opcode::atom);
  });
}

class scheduler final : public grid_run {
 public:
  scheduler(launch_state& run, schedule_strategy& strategy)
      : run_(run), strategy_(strategy), pool_(*run.pool), blocks_(run.shape.grid.count()) {}

  launch_progress advance(bool may_pause) override {
    if (progress_.started == 0) strategy_.begin(run_);
    const u64 steps_before = run_.steps;
    u64 counted_from = steps_before;
    while (resident_ > 0 || progress_.started < blocks_) {
      wake_spinners();
      start_blocks();
      if (run_.runnable.empty() && !let_time_pass(rounds_before_hang)) {
        if (!may_pause) hang();
        return run_.steps == steps_before ? launch_progress::stuck : launch_progress::waiting;
      }
      take_turn();
      if (run_.steps >= next_pulse_) {
        next_pulse_ = run_.steps + steps_between_pulses;
        notify_all(run_, &observer::on_pulse, run_, progress_.started - resident_);
      }
      if (may_pause && run_.steps - std::max(counted_from, steps_at_last_finish_) > busy_steps) {
        run_.published = true;  // The others may write anything meanwhile.
        if (may_poll(*run_.kernel)) return launch_progress::busy;
        counted_from = run_.steps;
      }
    }
    const u64 footprint =
        footprint_of(*run_.kernel, run_.warps_per_block, run_.shape.dynamic_shared_bytes);
    pool_.reusable = slots_used_ * footprint <= pool_bytes_kept;
    return launch_progress::finished;
  }

 private:
  [[nodiscard]] schedule_choices choices() const {
    return {run_.runnable, resident_, progress_.started};
  }

  void wake_spinners() {
    if (run_.spinning.empty()) return;
    if (run_.published || run_.runnable.empty() || ++turns_ % turns_between_checks == 0) {
      run_.published = false;
      wake_on_changed_memory(run_);
    }
    if (run_.runnable.empty()) let_time_pass(rounds_before_starting_blocks);
  }

  /// The clock jumps further each time, so that a delay or a time-out ends within a few rounds.
  bool let_time_pass(u32 max_rounds) {
    if (std::exchange(run_.progressed, false)) fruitless_rounds_ = 0;
    if (fruitless_rounds_ >= max_rounds || !wake_outward_spins(run_)) return false;
    run_.idle_time += u64{1} << std::min(++fruitless_rounds_, longest_idle_time_log2);
    return true;
  }

  void start_blocks() {
    while (progress_.started < blocks_ && resident_ < run_.max_resident &&
           strategy_.admits_block(choices())) {
      start_block(strategy_.next_block(choices()));
    }
  }

  u32 take_slot() {
    if (free_slots_.empty()) {
      if (slots_used_ == pool_.slots.size()) pool_.slots.push_back(std::make_unique<block_state>());
      return slots_used_++;
    }
    const u32 slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  void start_block(u64 linear) {
    const u32 slot = take_slot();
    block_state& block = *pool_.slots[slot];
    const u32 warps = run_.warps_per_block;
    if (block.warp_states.size() < warps) block.warp_states.resize(warps);
    block.warp_views.resize(warps);
    refill(block.shared_storage, run_.shared_bytes, unset_byte);
    for (const ptx_variable& variable : run_.kernel->shared_variables) {
      if (variable.zeroed) std::memset(&block.shared_storage[variable.offset], 0, variable.size);
    }
    static_cast<block_view&>(block) = {.launch = &run_,
                                       .linear = linear,
                                       .index = run_.shape.grid.point(linear),
                                       .slot = slot,
                                       .shared = block.shared_storage,
                                       .warps = block.warp_views};
    block.live_warps = warps;
    for (barrier_state& barrier : block.barriers) {
      if (barrier.warps_arrived != 0 || barrier.votes != 0) barrier = {};
    }
    for (u32 index = 0; index < warps; ++index) {
      block.warp_views[index] = &block.warp_states[index];
      start_warp(block.warp_states[index], block, run_, index);
    }
    ++resident_;
    ++progress_.started;
    progress_.highest_started = std::max(progress_.highest_started, linear);
    run_.progressed = true;
    notify(run_, &observer::on_block_begin, block);
  }

  void take_turn() {
    const warp_turn turn = strategy_.next_turn(choices());
    warp_state& warp = state_of(*run_.runnable.at(turn.warp));
    const u64 spent = run_.steps - steps_at_last_finish_;
    if (spent >= run_.options.step_limit) give_up(warp);
    const auto steps = static_cast<u32>(std::min<u64>(turn.steps, run_.options.step_limit - spent));
    run_.steps += run_turn(warp, steps, turn.stop_before_synchronising);
    if (warp.home->live_warps == 0) finish_block(*warp.home);
  }

  void finish_block(const block_state& block) {
    notify(run_, &observer::on_block_end, block);
    free_slots_.push_back(block.slot);
    --resident_;
    steps_at_last_finish_ = run_.steps;
  }

  [[noreturn]] void give_up(const warp_state& warp) const {
    throw step_limit_reached(place_of(run_, *warp.next) +
                             ": inconclusive: no block finished within the step limit of " +
                             counted(run_.options.step_limit, "warp instruction") + ", and " +
                             describe(thread_of(warp, first_lane(warp.lanes))) +
                             " is still running here. The kernel may be endless, or only slow");
  }

  [[noreturn]] void hang() const {
    std::vector<const block_state*> resident;
    for (u32 slot = 0; slot < slots_used_; ++slot) {
      if (pool_.slots[slot]->live_warps != 0) resident.push_back(pool_.slots[slot].get());
    }
    report_hang(run_, std::move(resident), progress_);
  }

  launch_state& run_;
  schedule_strategy& strategy_;
  block_pool& pool_;
  const u64 blocks_;
  grid_progress progress_;
  u32 resident_ = 0;
  u32 slots_used_ = 0;
  std::vector<u32> free_slots_;
  u64 turns_ = 0;
  u64 next_pulse_ = steps_between_pulses;
  u32 fruitless_rounds_ = 0;
  u64 steps_at_last_finish_ = 0;
};

}  // namespace

u64 shared_bytes_of(const ptx_kernel& kernel, u64 dynamic_bytes) {
  return kernel.dynamic_shared_offset + round_up(dynamic_bytes, sizeof(u32));
}

u64 footprint_of(const ptx_kernel& kernel, u32 warps, u64 dynamic_shared_bytes) {
  const u64 warp_bytes =
      sizeof(warp_state) + kernel.register_rows * row_bytes + u64{kernel.stack_bytes} * warp_size;
  return sizeof(block_state) + shared_bytes_of(kernel, dynamic_shared_bytes) + warps * warp_bytes;
}

std::unique_ptr<grid_run> schedule_grid(launch_state& run, schedule_strategy& strategy) {
  block_pool& pool = *run.pool;
  if (!std::exchange(pool.reusable, false)) pool.slots.clear();
  return std::make_unique<scheduler>(run, strategy);
}

}  // namespace scanlab::emulator
