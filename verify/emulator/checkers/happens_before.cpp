#include "verify/emulator/checkers/happens_before.hpp"

#include <algorithm>

namespace scanlab::emulator {

void happens_before::knowledge::join(const knowledge& other) {
  known.join(other.known);
  pending.join(other.pending);
  fenced.join(other.fenced);
}

void happens_before::warp_order::teach(lane_mask learners, const vector_clock& news) {
  if (news.empty()) return;
  lanes.resize(warp_size);
  // Neighbours mostly know the same, and then share one join.
  vector_clock before;
  vector_clock after = news;
  for (const unsigned lane : each_lane(learners)) {
    if (!lanes[lane].is_same(before)) {
      before = after = lanes[lane];
      after.join(news);
    }
    lanes[lane] = after;
  }
}

void happens_before::warp_order::pool_lanes() {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (lane == 0 || !lanes[lane].is_same(lanes[lane - 1])) common.known.join(lanes[lane]);
  }
  lanes.clear();
}

logical_time happens_before::take_chunk(const block_view& block) {
  const logical_time first = launch_start_ + owners_.size() * times_in_chunk;
  if (first >= access_stamp::time_limit) {
    throw unsupported(
        "this launch has more blocks, barriers and atomics than the race checker can tell apart "
        "(about a billion); run it on less input, or with --no-checks");
  }
  owners_.push_back(static_cast<std::uint32_t>(block.linear));
  return first;
}

logical_time happens_before::tick(const block_view& block) {
  logical_time& now = blocks_[block.slot].now;
  if (++now % times_in_chunk == 0) now = take_chunk(block);
  return now;
}

copy_landing happens_before::land_copies(const block_view& block) {
  has_clocks_ = true;
  const logical_time time = take_chunk(block);
  owners_.back() |= copies_bit;
  copy_landing landing{time, vector_clock::of_block(owners_.back(), time + 1)};
  blocks_[block.slot].now = take_chunk(block);
  return landing;
}

bool happens_before::covers(const vector_clock& clock, access_stamp earlier) const {
  return clock.covers(owner_at(earlier.time()), earlier.thread(), earlier.time());
}

bool happens_before::is_known(access_stamp earlier, const warp_view& warp, unsigned lane) const {
  const warp_order& state = warps_[warp.slot];
  return covers(block_state(warp).common.known, earlier) || covers(state.common.known, earlier) ||
         (!state.lanes.empty() && covers(state.lanes[lane], earlier));
}

bool happens_before::awaits_fence(access_stamp earlier, const warp_view& warp) const {
  return std::ranges::any_of(
      std::array{&block_state(warp).common.pending, &warps_[warp.slot].common.pending},
      [&](const scoped_clocks* pending) {
        return covers(pending->block, earlier) || covers(pending->device, earlier);
      });
}

bool happens_before::known_in_block(access_stamp earlier, const warp_view& warp) const {
  for (const warp_view* other : warp.block->warps) {
    for (const unsigned lane : each_lane(all_lanes)) {
      if (is_known(earlier, *other, lane)) return true;
    }
  }
  return false;
}

/// All that is ordered before what these lanes do next, their own accesses included.
vector_clock happens_before::past_of(const warp_view& warp, lane_mask lanes) {
  has_clocks_ = true;
  const block_order& block = block_state(warp);
  const warp_order& state = warps_[warp.slot];
  const std::uint32_t number = block_number(warp);
  // The small clocks go first, so that the paths of a large one are copied only once.
  vector_clock past = vector_clock::of_lanes(number, warp.index, lanes, tick(*warp.block));
  past.join(vector_clock::of_block(number, block.barrier_time));
  if (state.sync_time > block.barrier_time) {
    past.join(vector_clock::of_lanes(number, warp.index, all_lanes, state.sync_time));
  }
  past.join(block.common.known);
  past.join(state.common.known);
  if (state.lanes.empty()) return past;
  const vector_clock* joined = nullptr;
  for (const unsigned lane : each_lane(lanes)) {
    if (joined == nullptr || !joined->is_same(state.lanes[lane])) past.join(state.lanes[lane]);
    joined = &state.lanes[lane];
  }
  return past;
}

scoped_clocks happens_before::release(const warp_view& warp, unsigned lane,
                                      const memory_access& write) {
  scoped_clocks published = block_state(warp).common.fenced;
  published.join(warps_[warp.slot].common.fenced);
  if (releases(write.order)) published.device.join(past_of(warp, lane_bit(lane)));
  published.block.join(published.device);
  if (write.scope == thread_scope::block) published.device = {};
  return published;
}

void happens_before::acquire(const warp_view& warp, unsigned lane, const memory_access& read,
                             const vector_clock& from_own_block, const vector_clock& from_others) {
  warp_order& state = warps_[warp.slot];
  if (acquires(read.order)) {
    state.teach(lane_bit(lane), from_own_block);
  } else {
    state.common.pending.block.join(from_own_block);
  }
  if (read.scope == thread_scope::block) return;
  if (acquires(read.order)) {
    state.teach(lane_bit(lane), from_others);
  } else {
    const vector_clock before = state.common.pending.device;
    state.common.pending.device.join(from_others);
    // A narrow fence that came before this news was not meant for it.
    if (!before.is_same(state.common.pending.device)) state.acquired_narrowly = false;
  }
}

void happens_before::on_launch_begin(const launch_view& /*launch*/) {
  launch_start_ += owners_.size() * times_in_chunk;
  if (launch_start_ == 0 || launch_start_ > access_stamp::time_limit / 2) {
    launch_start_ = times_in_chunk;
  }
  owners_.clear();
  blocks_.clear();
  warps_.clear();
  proxy_fenced_shared_ = proxy_fenced_global_ = {};
  has_clocks_ = false;
}

void happens_before::on_block_begin(const block_view& block) {
  const std::size_t warps = block.warps.size();
  blocks_.resize(std::max<std::size_t>(blocks_.size(), block.slot + 1));
  warps_.resize(blocks_.size() * warps);
  const logical_time start = take_chunk(block);
  blocks_[block.slot] = {.now = start, .barrier_time = start};
  for (const warp_view* warp : block.warps) warps_[warp->slot] = {};
}

void happens_before::on_fence(const warp_view& warp, const ptx_instruction& fence,
                              lane_mask lanes) {
  warp_order& state = warps_[warp.slot];
  const bool wide = fence.scope != thread_scope::block;
  if (acquires(fence.order)) {
    scoped_clocks pending = block_state(warp).common.pending;
    pending.join(state.common.pending);
    state.acquired_narrowly = !wide && !pending.device.empty();
    if (wide) pending.block.join(pending.device);
    state.teach(lanes, pending.block);
  }
  if (releases(fence.order)) {
    (wide ? state.common.fenced.device : state.common.fenced.block).join(past_of(warp, lanes));
  }
}

void happens_before::on_proxy_fence(const warp_view& warp, const ptx_instruction& fence,
                                    lane_mask lanes) {
  const vector_clock past = past_of(warp, lanes);
  if (fence.space != state_space::global) proxy_fenced_shared_.join(past);
  if (fence.space != state_space::shared) proxy_fenced_global_.join(past);
}

void happens_before::on_barrier_arrive(const warp_view& warp, const barrier_arrival& arrival) {
  if (arrival.expected == 0) return;
  std::vector<knowledge>& arrivals = blocks_[warp.block->slot].arrivals;
  arrivals.resize(barriers_in_block);
  knowledge brought = warps_[warp.slot].common;
  brought.known = past_of(warp, arrival.lanes);
  arrivals[arrival.barrier].join(brought);
}

void happens_before::on_barrier_release(const block_view& block, const barrier_release& release) {
  block_order& state = blocks_[block.slot];
  knowledge brought;
  if (!state.arrivals.empty()) std::swap(brought, state.arrivals[release.barrier]);
  // Unless the barrier has a thread count, a thread that has exited counts as having arrived.
  const bool whole_block =
      brought.known.empty() ||
      std::ranges::none_of(release.released, [](lane_mask lanes) { return lanes != all_lanes; });
  if (whole_block) state.barrier_time = tick(block);
  if (!has_clocks_) return;

  for (const warp_view* warp : block.warps) {
    warp_order& member = warps_[warp->slot];
    if (whole_block) {
      member.pool_lanes();
      state.common.join(member.common);
      member.common = {};
    } else if (release.released[warp->index] != 0) {
      member.teach(release.released[warp->index], brought.known);
      member.common.pending.join(brought.pending);
      member.common.fenced.join(brought.fenced);
    }
  }
}

void happens_before::on_collective(const warp_view& warp, const warp_collective& collective) {
  // Shuffles and votes make lanes meet, but order no memory.
  if (collective.opcode != ptx_opcode::bar_warp) return;
  warp_order& state = warps_[warp.slot];
  if (collective.lanes == warp.alive) {
    state.sync_time = tick(*warp.block);
    state.pool_lanes();
  } else {
    state.teach(collective.lanes, past_of(warp, collective.lanes));
  }
}

}  // namespace scanlab::emulator
