#include "verify/emulator/checkers/sync_checker.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

/// __syncthreads, a thread_block's sync() and their kin. Other barriers are for part of a block.
bool is_for_whole_block(const barrier_arrival& arrival) {
  return arrival.barrier == 0 && arrival.expected == 0;
}

/// The compiler may make several copies of one call.
bool are_one_call(const ptx_instruction& a, const ptx_instruction& b) {
  if (&a == &b) return true;
  const source_location* first = a.location;
  const source_location* second = b.location;
  if (first == nullptr) return false;
  while (first != nullptr && second != nullptr && first->file == second->file &&
         first->line == second->line && first->column == second->column) {
    first = first->inlined_at;
    second = second->inlined_at;
  }
  return first == second;
}

finding divergent_barrier(finding_step first, finding_step second) {
  return {.kind = finding_kind::divergent_barrier,
          .steps = {std::move(first), std::move(second)},
          .why =
              "All threads of a block must reach the same __syncthreads(), the same number of "
              "times. Otherwise a GPU may hang, or let threads through too early.",
          .mend =
              "Move the barrier out of the branch, and keep only the work inside. In a loop, "
              "let every thread make the same number of rounds."};
}

finding wrong_mask(finding_step step, std::string why) {
  return {.kind = finding_kind::wrong_warp_mask,
          .steps = {std::move(step)},
          .why = std::move(why),
          .mend =
              "Name exactly the lanes that make the call. Move it out of the branch, or "
              "compute the mask with __ballot_sync() before the branch."};
}

}  // namespace

void sync_checker::on_launch_begin(const launch_view& launch) {
  kernel_ = launch.kernel;
  flow_ = code_flow(*kernel_);
}

void sync_checker::on_block_begin(const block_view& block) {
  first_at_barrier_.resize(std::max<std::size_t>(first_at_barrier_.size(), block.slot + 1));
  first_at_barrier_[block.slot] = {};
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back()->slot + 1));
  for (const warp_view* warp : block.warps) warps_[warp->slot] = {};
}

void sync_checker::on_exit(const warp_view& warp, const ptx_instruction& /*instruction*/,
                           lane_mask lanes) {
  warps_[warp.slot].gone_since_barrier |= lanes;
  warps_[warp.slot].gone_since_collective |= lanes;
}

void sync_checker::mark(const warp_view& warp, const ptx_instruction& instruction,
                        lane_mask lanes) {
  const auto seen = static_cast<std::uint32_t>(kernel_->index_of(instruction) + 1);
  per_lane<std::uint32_t>& last_seen = warps_[warp.slot].last_seen;
  if (lanes == all_lanes) return last_seen.fill(seen);
  for (const unsigned lane : each_lane(lanes)) last_seen[lane] = seen;
}

void sync_checker::on_access(const warp_view& warp, const memory_access& access) {
  mark(warp, *access.instruction, access.lanes);
}

lane_mask sync_checker::lanes_that_went_around(const warp_view& warp, lane_mask gone,
                                               const ptx_instruction& meeting) {
  lane_mask around = 0;
  for (const unsigned lane : each_lane(gone)) {
    const std::uint32_t seen = warps_[warp.slot].last_seen[lane];
    const ptx_instruction* last = seen != 0 ? &kernel_->code[seen - 1] : nullptr;
    if (flow_.went_around(last, meeting)) around |= lane_bit(lane);
  }
  return around;
}

void sync_checker::on_barrier_arrive(const warp_view& warp, const barrier_arrival& arrival) {
  const ptx_instruction& barrier = *arrival.instruction;
  mark(warp, barrier, arrival.lanes);
  if (!is_for_whole_block(arrival)) return;
  const unsigned lane = first_lane(arrival.lanes);
  waiting_thread& first = first_at_barrier_[warp.block->slot];
  if (first.instruction == nullptr) first = {&barrier, &warp, lane};
  // Threads may meet from different lines at a barrier that is not `.aligned`.
  if (!arrival.aligned || are_one_call(*first.instruction, barrier)) return;
  log_.report({&barrier, kernel_->index_of(*first.instruction)}, [&] {
    return divergent_barrier(
        step_of(*first.warp, first.lane, *first.instruction, "waits at this barrier"),
        step_of(warp, lane, barrier, "waits at this one"));
  });
}

void sync_checker::on_barrier_release(const block_view& block, const barrier_release& release) {
  if (release.barrier != 0) return;
  const waiting_thread first = std::exchange(first_at_barrier_[block.slot], {});
  if (first.instruction == nullptr) return;
  const ptx_instruction& barrier = *first.instruction;
  for (const warp_view* warp : block.warps) {
    const lane_mask gone = std::exchange(warps_[warp->slot].gone_since_barrier, 0);
    const lane_mask around = lanes_that_went_around(*warp, gone, barrier);
    if (around == 0) continue;
    log_.report({&barrier, kernel_->index_of(barrier)}, [&] {
      return divergent_barrier(
          step_of(*first.warp, first.lane, barrier, "waits at this barrier"),
          step_of(*warp, first_lane(around), barrier, "skips it, and runs the code after it"));
    });
  }
}

/// A whole warp is taken to run together, as much published code assumes. Part of one is not.
void sync_checker::check_active_mask(const warp_view& warp, const warp_collective& shuffle) {
  const std::uint64_t threads = warp.block->launch->shape.block.count() - warp.index * warp_size;
  if (shuffle.members == static_cast<lane_mask>(low_bits(threads))) return;
  for (const unsigned lane : each_lane(shuffle.lanes)) {
    const ptx_instruction& call = *shuffle.instructions[lane];
    const unsigned source = shuffle.source_lanes[lane];
    if (!call.trusts_active_mask || source == lane || !has_lane(shuffle.lanes, source)) continue;
    return log_.report({&call, 0, 1}, [&] {
      return finding{
          .kind = finding_kind::wrong_warp_mask,
          .steps = {step_of(warp, lane, call,
                            formatted("reads lane {}, with a mask from __activemask()", source))},
          .why = formatted("__activemask() names the lanes that happen to run together, here {}. "
                           "Lanes that take the same branch need not, so lane {} may be missing.",
                           lane_list(shuffle.members), source),
          .mend = "Compute the mask before the branch, with __ballot_sync(0xffffffff, condition)."};
    });
  }
}

void sync_checker::on_collective(const warp_view& warp, const warp_collective& collective) {
  if (collective.instructions[first_lane(collective.lanes)]->trusts_active_mask) {
    check_active_mask(warp, collective);
  }
  const lane_mask strangers = collective.lanes & ~collective.members;
  const unsigned lane = first_lane(strangers != 0 ? strangers : collective.lanes);
  const ptx_instruction& call = *collective.instructions[lane];
  const auto report = [&](lane_mask wrong, const char* why) {
    log_.report({&call}, [&] {
      return wrong_mask(
          step_of(warp, lane, call, formatted("gives the mask {:#010x}", collective.members)),
          formatted("The mask {} {}.", strangers != 0 ? "leaves out" : "names",
                    lane_list(wrong) + why));
    });
  };
  if (strangers != 0) return report(strangers, ", which made the call. Each caller must be in it");

  lane_mask& gone = warps_[warp.slot].gone_since_collective;
  const lane_mask around = lanes_that_went_around(warp, gone & collective.members, call);
  gone &= ~collective.members;
  if (around != 0) report(around, ", which skipped the call and ran the code after it");
}

}  // namespace scanlab::emulator
