#include "verify/emulator/search/planned_schedule.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace scanlab::emulator {
namespace {

constexpr std::uint32_t longest_turn = 4096;

warp_number number_of(const warp_view& warp) {
  return warp.block->linear * warp.block->launch->warps_per_block + warp.index;
}

/// Gives each block's shared memory addresses of its own, far above those of global memory.
std::uint64_t shared_base(const block_view& block) {
  return (std::uint64_t{1} << 63U) + (block.linear << 32U);
}

}  // namespace

planned_schedule::planned_schedule(machine& device, run_plan plan, run_record& record)
    : device_(device), plan_(std::move(plan)), record_(record) {
  record_.size = 0;
  record_.gap = search_gap::none;
  record_.digest = 0;
  device_.set_strategy(this);
  device_.add_observer(*this);
}

planned_schedule::~planned_schedule() {
  device_.remove_observer(*this);
  device_.set_strategy(nullptr);
}

void planned_schedule::begin(const launch_view& launch) {
  const std::uint64_t blocks = launch.shape.grid.count();
  const std::uint64_t warps = blocks * launch.warps_per_block;
  searching_ = std::ranges::any_of(launch.kernel->code, &ptx_instruction::synchronising);
  if (searching_ && (blocks > launch.max_resident || warps > max_searched_warps)) {
    record_.gap = search_gap::too_many_warps;
    searching_ = false;
  }
  if (launches_++ == 0) launcher_ = std::this_thread::get_id();
  if (launcher_ != std::this_thread::get_id()) record_.gap = search_gap::several_threads;
  // Not the parameters: their padding holds whatever was on the host's stack.
  const std::array<std::uint64_t, 3> shape{blocks, launch.shape.block.count(),
                                           launch.kernel->code.size()};
  digest(std::as_bytes(std::span(shape)));
  past_.assign(searching_ ? warps : 0, {});
  stood_at_.assign(past_.size(), nullptr);
  stale_loads_.clear();
  running_.reset();
  step_ = nullptr;
}

warp_turn planned_schedule::next_turn(const schedule_choices& choices) {
  if (!searching_) return turn_in_rotation(choices);
  end_turn(choices);

  warp_set ready;
  for (std::size_t place = 0; place < choices.runnable.size(); ++place) {
    const warp_view& warp = *choices.runnable[place];
    running_ = number_of(warp);
    if (!warp.next->synchronising) return {place, longest_turn, true};
    ready.set(*running_);
  }
  if (record_.size == max_searched_steps) {
    record_.gap = search_gap::too_many_steps;
    searching_ = false;
    return turn_in_rotation(choices);
  }
  const warp_number chosen = choose(ready);
  begin_step(chosen, ready);
  std::size_t place = 0;
  while (number_of(*choices.runnable[place]) != chosen) ++place;
  return {.warp = place, .steps = 1};
}

bool planned_schedule::takes_old_value(const warp_view& warp, const memory_access& load) {
  // A plain load that could miss a store races with it, and the race checker says so.
  if (step_ == nullptr || load.order == memory_order::weak) return false;
  // Once only, or a spin could get the old value for ever.
  const std::tuple key{number_of(warp), load.instruction, load.addresses[first_lane(load.lanes)]};
  if (stale_loads_.contains(key)) return false;
  step_->may_be_stale = true;
  if (step_->is_stale) stale_loads_.insert(key);
  return step_->is_stale;
}

void planned_schedule::refuse_order(const std::string& reason) {
  record_.gap = search_gap::not_repeatable;
  throw emulator_error("the order does not fit this program: " + reason);
}

void planned_schedule::end_turn(const schedule_choices& choices) {
  const search_step* step = std::exchange(step_, nullptr);
  if (step != nullptr && step->is_stale && !step->may_be_stale) {
    refuse_order("step " + std::to_string(record_.size) + " cannot get an old value");
  }
  if (step != nullptr && record_.size >= plan_.order.size()) plan_.asleep.wake_for(step->access);
  const bool wrote = step != nullptr && step->access.bytes.writes();
  check_wakes(choices, std::exchange(barrier_released_, false) || wrote);
}

/// The search takes it that a warp moves only by running, and wakes only for a barrier or for a
/// synchronising write. If the machine moved one for another reason, some orders are out of reach.
void planned_schedule::check_wakes(const schedule_choices& choices, bool may_wake) {
  for (const warp_view* warp : choices.runnable) {
    const warp_number number = number_of(*warp);
    const ptx_instruction* before = stood_at_[number];
    const bool as_expected = before == nullptr ? may_wake : before == warp->next;
    if (running_ && running_ != number && !as_expected) record_.gap = search_gap::unusual_wait;
  }
  std::ranges::fill(stood_at_, nullptr);
  for (const warp_view* warp : choices.runnable) stood_at_[number_of(*warp)] = warp->next;
}

warp_number planned_schedule::choose(const warp_set& ready) {
  if (record_.size < plan_.order.size()) {
    const warp_number planned = plan_.order[record_.size] % stale_step;
    if (planned < ready.size() && ready.test(planned)) return planned;
    refuse_order("warp " + std::to_string(planned) + " cannot take step " +
                 std::to_string(record_.size + 1));
  }
  const warp_set awake = ready & ~plan_.asleep.warps();
  // The same warp goes on if it can, so a spin that is in vain is parked before anything else
  // moves.
  if (record_.size != 0) {
    const warp_number last = record_.steps[record_.size - 1].access.warp;
    if (awake.test(last)) return last;
  }
  return lowest(awake.any() ? awake : ready);
}

void planned_schedule::begin_step(warp_number warp, const warp_set& ready) {
  running_ = warp;
  step_ = &record_.steps[record_.size];
  *step_ = {.access = {.warp = warp}, .launch = launches_, .ready = ready, .follows = past_[warp]};
  step_->is_stale = record_.size < plan_.order.size() && plan_.order[record_.size] >= stale_step;
  past_[warp].set(record_.size++);
}

warp_turn planned_schedule::turn_in_rotation(const schedule_choices& choices) {
  return {.warp = rotation_++ % choices.runnable.size(), .steps = longest_turn};
}

void planned_schedule::digest(std::span<const std::byte> bytes) {
  constexpr std::uint64_t odd_factor = 31;
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  record_.digest = record_.digest * odd_factor + std::hash<std::string_view>{}(text);
}

void planned_schedule::digest_last_access() {
  for (const auto bytes : last_access_) digest(bytes);
  last_access_.clear();
}

void planned_schedule::on_free(const device_allocation& /*allocation*/) { digest_last_access(); }

void planned_schedule::on_launch_end(const launch_view& /*launch*/, bool /*completed*/) {
  digest_last_access();
}

void planned_schedule::on_access(const warp_view& warp, const memory_access& access) {
  digest_last_access();
  if (access.space == state_space::global || access.space == state_space::constant) {
    for (const unsigned lane : each_lane(access.lanes)) {
      last_access_.emplace_back(access.data[lane], access.size);
    }
  }
  const bool is_shared = access.space == state_space::shared;
  if (step_ == nullptr || access.order == memory_order::weak) return;
  if (!is_shared && access.space != state_space::global) return;
  // A compare-and-swap that failed counts as a write too: in another order it might succeed.
  for (const unsigned lane : each_lane(access.lanes)) {
    step_->access.bytes.add((is_shared ? shared_base(*warp.block) : 0) + access.addresses[lane],
                            access.size, access.kind != access_kind::load);
  }
}

void planned_schedule::on_barrier_release(const block_view& block, const barrier_release& release) {
  if (!searching_) return;
  barrier_released_ = true;
  step_set before_barrier;
  for (const warp_view* warp : block.warps) {
    if (release.released[warp->index] != 0) before_barrier |= past_[number_of(*warp)];
  }
  for (const warp_view* warp : block.warps) {
    if (release.released[warp->index] != 0) past_[number_of(*warp)] = before_barrier;
  }
}

}  // namespace scanlab::emulator
