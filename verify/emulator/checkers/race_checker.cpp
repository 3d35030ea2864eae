#include "verify/emulator/checkers/race_checker.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "verify/emulator/checkers/library_exceptions.hpp"
#include "verify/emulator/checkers/race_report.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

/// The widest store is a vector of four doubles.
using stored_bytes = std::array<std::byte, 4 * sizeof(double)>;

stored_bytes value_to_store(const warp_view& warp, const memory_access& store, unsigned lane) {
  stored_bytes bytes{};
  const std::span<const ptx_operand> sources = store.instruction->sources;
  const std::size_t element = store.size / sources.size();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    store_bytes(&bytes[i * element], warp.value(sources[i], lane), element);
  }
  return bytes;
}

/// Nearly every plain access meets only old accesses and its own thread's. This records such a one,
/// and returns false for any other.
inline bool record_quietly(history_cell& cell, access_stamp plain, access_stamp horizon) {
  const auto is_quiet = [=](access_stamp kept) { return kept < horizon || kept.is_beside(plain); };
  auto& [first, second] = cell.others;
  if (!is_quiet(cell.write)) return false;
  if (plain.writes()) {
    if (!is_quiet(first) || !is_quiet(second)) return false;
    cell = {plain};
    return true;
  }
  if (first.writes() || second.writes()) return false;
  access_stamp& room = is_quiet(first) ? first : second;
  if (!is_quiet(room)) return false;
  room = plain;
  return true;
}

}  // namespace

void race_checker::on_launch_begin(const launch_view& launch) {
  if (order_.restarted()) history_.recycle(true);
  sites_.begin_launch(*launch.kernel);
  flags_.begin_launch();
  flow_ = code_flow(*launch.kernel);
}

void race_checker::on_launch_end(const launch_view& /*launch*/, bool completed) {
  // A failed launch may leave copies in flight, whose stamps would never grow old.
  history_.recycle(!completed);
  copies_.clear();
}

void race_checker::on_block_begin(const block_view& block) { flags_.begin_block(block); }

void race_checker::on_access(const warp_view& warp, const memory_access& access) {
  const bool is_shared = access.space == state_space::shared;
  if (!is_shared && access.space != state_space::global) return;
  const bool is_volatile = access.order == memory_order::volatile_;
  const bool strong = is_volatile ? !strict_volatile_ : access.order != memory_order::weak;
  // A time of its own tells a flag from the data before it.
  const logical_time time =
      strong && access.writing != 0 ? order_.tick(*warp.block) : order_.now(warp);
  const access_stamp common(time, sites_.number_of(access), access.kind != access_kind::load,
                            strong);
  const access_stamp horizon = is_shared ? order_.last_barrier(warp) : order_.launch_start();
  const std::uint64_t base = location_base(warp, access.space);

  lane_mask rest = access.lanes;
  if (!strong && !access.asynchronous) rest = check_quietly(warp, access, common, horizon);
  for (const unsigned lane : each_lane(rest)) {
    // A compare-and-swap that fails only reads.
    const access_stamp stamp(time, common.site(), has_lane(access.writing, lane), strong);
    lane_access now{warp,
                    access,
                    horizon,
                    lane,
                    base + access.addresses[lane],
                    stamp.by(thread_in_block(warp, lane))};
    if (strong) pass_flags(now);
    if (access.asynchronous) start_copy(now);
    for (history_cell& cell : history_.cells(now.location, access.size)) {
      now.stamp.writes() ? check_write(cell, now) : check_read(cell, now);
    }
  }
}

/// Returns the lanes that need the full check.
lane_mask race_checker::check_quietly(const warp_view& warp, const memory_access& access,
                                      access_stamp common, access_stamp horizon) {
  const std::uint64_t base = location_base(warp, access.space);
  const std::uint32_t size = access.size;
  const std::uint32_t first_thread = thread_in_block(warp, 0);
  lane_mask rest = 0;
  if (history_cell* row =
          access.contiguous ? history_.row_of_cells(base + access.addresses[0], size) : nullptr) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (!record_quietly(row[lane], common.by(first_thread + lane), horizon))
        rest |= lane_bit(lane);
    }
    return rest;
  }
  for (const unsigned lane : each_lane(access.lanes)) {
    for (history_cell& cell : history_.cells(base + access.addresses[lane], size)) {
      if (!record_quietly(cell, common.by(first_thread + lane), horizon)) rest |= lane_bit(lane);
    }
  }
  return rest;
}

inline void race_checker::check_read(history_cell& cell, const lane_access& now) {
  if (!is_ordered(cell.write, now)) judge(cell.write, cell, now);
  for (const access_stamp other : cell.others) {
    if (other.writes() && !is_ordered(other, now)) judge(other, cell, now);
  }
  remember(cell, now.stamp, now);
}

inline void race_checker::check_write(history_cell& cell, const lane_access& now) {
  for (const access_stamp other : cell.others) {
    if (!is_ordered(other, now)) judge(other, cell, now);
  }
  const access_stamp replaced = cell.write;
  bool still_matters = replaced >= now.horizon && !now.stamp.stands_for(replaced);
  if (!is_ordered(replaced, now)) still_matters = judge(replaced, cell, now);
  cell.write = now.stamp;

  if (!now.stamp.strong()) {
    cell.others = {};
  } else if (observes(now)) {
    // It has seen the outcome of all strong writes so far, so what follows it follows them.
    for (access_stamp& other : cell.others) {
      if (other.strong() && other.writes()) other = {};
    }
    still_matters = still_matters && !replaced.strong();
  }
  if (still_matters) remember(cell, replaced, now);
}

inline void race_checker::remember(history_cell& cell, access_stamp added,
                                   const lane_access& now) const {
  auto& [first, second] = cell.others;
  const auto gives_way = [&](access_stamp kept) {
    return kept < now.horizon || (now.stamp.stands_for(kept) && is_ordered(kept, now));
  };
  if (gives_way(first)) {
    first = added;
  } else if (gives_way(second) || distance(first, added) >= distance(first, second)) {
    second = added;
  } else {
    first = std::exchange(second, added);
  }
}

/// How unlike two accesses are, and so how much is lost by keeping only one.
int race_checker::distance(access_stamp a, access_stamp b) const {
  const bool same_kind = a.writes() == b.writes() && a.strong() == b.strong();
  return same_kind ? static_cast<int>(order_.kinship_of(a, b)) : std::numeric_limits<int>::max();
}

/// Whether the access is an atomic whose thread looks at what it found.
bool race_checker::observes(const lane_access& now) {
  return now.access.kind == access_kind::atomic && flow_.use_of(*now.access.instruction).used;
}

void race_checker::pass_flags(const lane_access& now) {
  const memory_access& access = now.access;
  const std::uint32_t element = sites_[now.stamp].element_bytes;
  for (std::uint64_t at = now.location; at < now.location + access.size; at += element) {
    const access_stamp last_write = history_.cells(at, element).front().write;
    const flag_access flag{now.warp, access, now.lane, at, now.stamp, last_write};
    if (access.kind != access_kind::store && last_write >= order_.launch_start()) {
      const bool stale = has_lane(stale_.stale_lanes(), now.lane);
      flags_.collect(flag, stale);
      if (last_write.strong() && last_write >= now.horizon &&
          (access.kind == access_kind::load || observes(now))) {
        flags_.observe(flag, stale);
      }
    }
    if (now.stamp.writes()) flags_.publish(flag);
  }
}

/// Decides about two conflicting accesses that no clock orders. True if they are allowed, so that
/// the earlier one may yet race with a third.
bool race_checker::judge(access_stamp earlier, const history_cell& cell, const lane_access& now) {
  if (are_morally_strong(earlier, now)) {
    if (earlier != cell.write || !misuses_volatile(earlier, now)) return true;
  } else if (earlier.strong() && earlier.writes() && !now.stamp.strong()) {
    const std::uint64_t flag = now.location - now.location % sites_[earlier].element_bytes;
    if (flags_.has_observed(now.warp, flag, cell.write)) return false;
  }
  const bool same_value = writes_same_value(earlier, now);
  if (!is_excused_race(*now.warp.block->launch->kernel, now.access.space,
                       now.access.addresses[now.lane], sites_[earlier], sites_[now.stamp])) {
    report(earlier, now, same_value);
  }
  return same_value;
}

bool race_checker::are_morally_strong(access_stamp earlier, const lane_access& now) {
  const access_site& first = sites_[earlier];
  const access_site& second = sites_[now.stamp];
  const auto counts_as_strong = [&](access_stamp stamp, const access_site& other) {
    // A loop around atomicCAS starts from a plain load. If that is stale, the loop goes round
    // again.
    return stamp.strong() ||
           (!stamp.writes() && !stamp.in_flight() && other.kind == access_kind::atomic &&
            flow_.use_of(*sites_[stamp].instruction).guess);
  };
  return counts_as_strong(earlier, second) && counts_as_strong(now.stamp, first) &&
         have_one_size(first, second) &&
         (std::min(first.scope, second.scope) != thread_scope::block ||
          order_.block_at(earlier.time()) == block_number(now.warp));
}

/// As when many threads set `*changed = true`: a race by the letter, with only one outcome.
bool race_checker::writes_same_value(access_stamp earlier, const lane_access& now) const {
  const memory_access& store = now.access;
  const access_site& first = sites_[earlier];
  if (first.kind != access_kind::store || store.kind != access_kind::store || first.asynchronous ||
      store.instruction->opcode != ptx_opcode::st) {
    return false;
  }
  const stored_bytes value = value_to_store(now.warp, store, now.lane);
  // A lane of this very instruction has not put its value into memory yet.
  for (const unsigned lane : each_lane(store.lanes & (lane_bit(now.lane) - 1))) {
    if (store.addresses[lane] == store.addresses[now.lane]) {
      return value == value_to_store(now.warp, store, lane);
    }
  }
  return std::memcmp(value.data(), store.data[now.lane], store.size) == 0;
}

/// Volatile accesses do not race with each other, yet two old idioms use them to pass data with
/// nothing to order it: between the lanes of a warp, and ahead of a flag with no fence.
bool race_checker::misuses_volatile(access_stamp earlier, const lane_access& now) {
  if (now.access.order != memory_order::volatile_ || now.stamp.writes() ||
      sites_[earlier].order != memory_order::volatile_ ||
      flow_.use_of(*now.access.instruction).tested || order_.awaits_fence(earlier, now.warp)) {
    return false;
  }
  if (now.access.space == state_space::shared && earlier.thread() / warp_size == now.warp.index) {
    return true;
  }
  const std::optional<flag_signal> signal = flags_.signal_after(earlier, now.warp);
  return signal && signal->location != now.location && signal->write.thread() == earlier.thread() &&
         flow_.use_of(*sites_[signal->read].instruction).tested;
}

void race_checker::report(access_stamp earlier, const lane_access& now, bool same_value) {
  const int variant = same_value ? -1 : static_cast<int>(order_.kinship_of(earlier, now.stamp));
  const fault_site site{now.access.instruction, earlier.site(), variant};
  log_.report(site, [&] {
    const race found{now.warp, now.access, now.lane, earlier, now.stamp,
                     sites_,   order_,     flags_,   flow_};
    return same_value ? explain_same_value(found) : explain(found);
  });
}

void race_checker::start_copy(lane_access& now) {
  now.stamp = now.stamp.as_in_flight();
  copies_.resize(std::max<std::size_t>(copies_.size(), now.warp.slot + 1));
  warp_copies& own = copies_[now.warp.slot];
  own.copies.push_back({now.location, now.stamp, now.access.size, own.groups_committed[now.lane]});
}

void race_checker::on_async_commit(const warp_view& warp, lane_mask lanes) {
  if (warp.slot >= copies_.size()) return;
  for (const unsigned lane : each_lane(lanes)) ++copies_[warp.slot].groups_committed[lane];
}

/// From here on, a finished copy counts as an access that its thread made just now.
void race_checker::on_async_wait(const warp_view& warp, lane_mask lanes, std::uint32_t pending) {
  if (warp.slot >= copies_.size()) return;
  warp_copies& own = copies_[warp.slot];
  std::erase_if(own.copies, [&](const copy_in_flight& copy) {
    const unsigned lane = copy.stamp.thread() % warp_size;
    if (!has_lane(lanes, lane) || own.groups_committed[lane] - copy.group <= pending) return false;
    const access_stamp landed = copy.stamp.landed_at(order_.now(warp));
    for (history_cell& cell : history_.cells(copy.location, copy.size)) {
      if (cell.write == copy.stamp) cell.write = landed;
      std::ranges::replace(cell.others, copy.stamp, landed);
    }
    return true;
  });
}

void race_checker::on_exit(const warp_view& warp, const ptx_instruction& /*instruction*/,
                           lane_mask lanes) {
  on_async_commit(warp, lanes);
  on_async_wait(warp, lanes, 0);
}

}  // namespace scanlab::emulator
