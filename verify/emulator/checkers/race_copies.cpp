#include "verify/emulator/checkers/race_copies.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace scanlab::emulator {

copy_kind kind_of_copy(const ptx_instruction& copy) {
  if (copy.opcode != ptx_opcode::cp_async_bulk) return copy_kind::plain;
  return copy.space == state_space::shared ? copy_kind::bulk_in : copy_kind::bulk_out;
}

void copies_in_flight::start(const warp_view& warp, const memory_access& access,
                             std::uint64_t location, access_stamp stamp) {
  warps_.resize(std::max<std::size_t>(warps_.size(), warp.slot + 1));
  warp_copies& own = warps_[warp.slot];
  const copy_kind kind = kind_of_copy(*access.instruction);
  own.copies.push_back({location, stamp, own.started++, access.size,
                        own.groups(kind)[stamp.thread() % warp_size], kind});
}

void copies_in_flight::land(const copy& one, logical_time time) {
  const access_stamp landed = one.stamp.landed_at(time);
  for (history_cell& cell : history_.cells(one.location, one.size)) {
    if (cell.write == one.stamp) cell.write = landed;
    std::ranges::replace(cell.others, one.stamp, landed);
  }
}

void copies_in_flight::commit(const warp_view& warp, lane_mask lanes, copy_kind kind) {
  if (warp.slot >= warps_.size()) return;
  for (const unsigned lane : each_lane(lanes)) ++warps_[warp.slot].groups(kind)[lane];
}

/// From here on, a finished copy counts as an access that its thread made just now. But one that
/// signals an mbarrier must also be ordered before the threads that wait there.
void copies_in_flight::wait(const warp_view& warp, lane_mask lanes, copy_kind kind,
                            std::uint32_t pending, bool sources_only) {
  if (warp.slot >= warps_.size()) return;
  warp_copies& own = warps_[warp.slot];
  std::optional<copy_landing> signalled;
  std::erase_if(own.copies, [&](const copy& one) {
    if (one.kind != kind || !has_lane(lanes, one.lane()) || (sources_only && one.stamp.writes()) ||
        own.groups(kind)[one.lane()] - one.group <= pending) {
      return false;
    }
    if (one.signals && !signalled) signalled = order_.land_copies(*warp.block);
    land(one, one.signals ? signalled->time : order_.now(warp));
    return true;
  });
  if (signalled) order_.learn(warp, lanes, signalled->clock);
}

void copies_in_flight::follow(const warp_view& warp, lane_mask lanes, std::uint32_t barrier,
                              mbarrier_event event) {
  if (warps_.empty()) return;
  mbarrier_copies& copies = barriers_[warp.block->slot][barrier];
  switch (event) {
    case mbarrier_event::awaits_copies:
      return await(warp, lanes, copy_kind::plain, copies);
    case mbarrier_event::awaits_bulk_copy:
      return await(warp, lanes, copy_kind::bulk_in, copies);
    case mbarrier_event::phase_ends:
      copies.ended.insert(copies.ended.end(), copies.current.begin(), copies.current.end());
      return copies.current.clear();
    case mbarrier_event::wait_succeeds:
      return pass(warp, lanes, copies);
  }
}

void copies_in_flight::await(const warp_view& warp, lane_mask lanes, copy_kind kind,
                             mbarrier_copies& barrier) {
  if (warp.slot >= warps_.size()) return;
  warp_copies& own = warps_[warp.slot];
  const std::uint64_t first =
      kind == copy_kind::bulk_in ? std::exchange(own.bulk_start, own.started) : 0;
  const copy_range range{warp.slot, lanes, kind, first, own.started};
  for (copy& one : own.copies) one.signals = one.signals || range.holds(one);
  barrier.current.push_back(range);
}

/// The first thread to pass lands the copies, and every thread that passes learns of that.
void copies_in_flight::pass(const warp_view& warp, lane_mask lanes, mbarrier_copies& barrier) {
  if (!barrier.ended.empty()) {
    const copy_landing landing = order_.land_copies(*warp.block);
    for (const copy_range& range : barrier.ended) {
      std::erase_if(warps_[range.warp_slot].copies, [&](const copy& one) {
        if (range.holds(one)) land(one, landing.time);
        return range.holds(one);
      });
    }
    barrier.ended.clear();
    barrier.landed = landing.clock;
  }
  order_.learn(warp, lanes, barrier.landed);
}

/// A thread may start a copy, leave the waiting to others, and exit.
void copies_in_flight::exit(const warp_view& warp, lane_mask lanes) {
  if (warp.slot >= warps_.size()) return;
  std::erase_if(warps_[warp.slot].copies, [&](const copy& one) {
    if (one.signals || !has_lane(lanes, one.lane())) return false;
    land(one, order_.now(warp));
    return true;
  });
}

/// The next block in this slot must not meet stamps that are still in flight.
void copies_in_flight::end_block(const block_view& block) {
  barriers_.erase(block.slot);
  for (const warp_view* warp : block.warps) {
    if (warp->slot >= warps_.size()) return;
    for (const copy& one : warps_[warp->slot].copies) land(one, order_.now(*warp));
    warps_[warp->slot].copies.clear();
  }
}

void copies_in_flight::end_launch() {
  warps_.clear();
  barriers_.clear();
}

}  // namespace scanlab::emulator
