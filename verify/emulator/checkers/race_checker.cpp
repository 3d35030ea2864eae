#include "verify/emulator/checkers/race_checker.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "verify/emulator/checkers/library_exceptions.hpp"
#include "verify/emulator/checkers/race_volatile.hpp"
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

/// Whether a lane's write leaves its place as it found it.
bool keeps_value(const warp_view& warp, const memory_access& write, unsigned lane) {
  if (write.kind == access_kind::atomic) {
    return std::memcmp(write.found + lane * write.size, write.data[lane], write.size) == 0;
  }
  if (write.instruction->opcode != ptx_opcode::st) return false;
  const stored_bytes value = value_to_store(warp, write, lane);
  // A lane of this very instruction has not put its value into memory yet.
  for (const unsigned other : each_lane(write.lanes & (lane_bit(lane) - 1))) {
    if (write.addresses[other] == write.addresses[lane]) {
      return value == value_to_store(warp, write, other);
    }
  }
  return std::memcmp(value.data(), write.data[lane], write.size) == 0;
}

/// cuda::memcpy_async may choose a bulk copy from global memory, and asks its caller for no fence.
/// Only code that was inlined, and has line information, shows who its caller is.
bool may_be_memcpy_async(const ptx_kernel& kernel, const ptx_instruction& copy) {
  if (kind_of_copy(copy) != copy_kind::bulk_in) return false;
  for (const source_location* at = copy.location; at != nullptr; at = at->inlined_at) {
    if (at->file.find("/__memcpy_async/") != std::string_view::npos) return true;
  }
  return copy.location == nullptr || copy.function != &kernel.functions.front();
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
  copies_.end_launch();
}

void race_checker::on_block_begin(const block_view& block) {
  flags_.begin_block(block);
  backlogs_.resize(std::max<std::size_t>(backlogs_.size(), block.slot + 1));
  backlogs_[block.slot].begin_block();
}

void race_checker::on_access(const warp_view& warp, const memory_access& access) {
  const bool is_shared = access.space == state_space::shared;
  if (!is_shared && access.space != state_space::global) return;
  const std::uint32_t number = sites_.number_of(access);
  const access_site& site = sites_[number];
  const bool strong = site.is_volatile() ? !strict_volatile_ : site.order != memory_order::weak;
  const bool plain = !strong && !access.asynchronous;
  const bool writes = access.kind != access_kind::load;
  // A time of its own tells a flag from the data before it.
  const logical_time time =
      strong && access.writing != 0 ? order_.tick(*warp.block) : order_.now(warp);
  const access_stamp common(time, number, writes, strong);
  const access_stamp horizon = is_shared ? order_.last_barrier(warp) : order_.launch_start();
  const std::uint64_t base = location_base(warp, access.space);

  if (is_shared) {
    access_backlog& backlog = backlogs_[warp.block->slot];
    backlog.catch_up(horizon);
    if (plain && !writes && backlog.put_off(warp, access, common)) return;
    if (writes && backlog.meets_reads(access)) record_backlog(backlog, horizon);
  } else if (!plain) {
    // Scattered cells miss the cache. Asked for together, they arrive together.
    for (const unsigned lane : each_lane(access.lanes)) {
      __builtin_prefetch(history_.cells(access.addresses[lane], access.size).data());
    }
  }
  const lane_mask rest = plain ? check_quietly(warp, access, common, horizon) : access.lanes;
  for (const unsigned lane : each_lane(rest)) {
    const std::uint32_t own =
        site.swaps_word ? access_sites::number_of_swap(number, warp, access, lane) : number;
    // A compare-and-swap that fails only reads.
    const access_stamp stamp(time, own, has_lane(access.writing, lane), strong);
    check_lane({{warp, horizon, lane, stamp.by(thread_in_block(warp, lane))},
                access,
                base + access.addresses[lane],
                access.size});
  }
}

/// No write came before these reads, so there is nothing to check.
void race_checker::record_backlog(access_backlog& backlog, access_stamp horizon) {
  for (const access_backlog::read& read : backlog.reads()) {
    const std::uint64_t base = location_base(*read.warp, state_space::shared);
    for (const unsigned lane : each_lane(read.lanes)) {
      const access_stamp stamp = read.common.by(thread_in_block(*read.warp, lane));
      for (history_cell& cell : history_.cells(base + read.offsets[lane], read.size)) {
        remember(cell, stamp, {*read.warp, horizon, lane, stamp});
      }
    }
  }
  backlog.clear();
}

/// Returns the lanes that need the full check.
lane_mask race_checker::check_quietly(const warp_view& warp, const memory_access& access,
                                      access_stamp common, access_stamp horizon) {
  const std::uint64_t base = location_base(warp, access.space);
  const std::uint32_t size = access.size;
  const std::uint32_t first_thread = thread_in_block(warp, 0);
  const bool read_only = sites_[common].read_only;
  const bool reads_global = !common.writes() && base == 0 && !order_.has_clocks();
  const auto record = [&](history_cell& cell, unsigned lane) {
    const access_stamp stamp = common.by(first_thread + lane);
    if (read_only && cell.write >= horizon) return false;
    if (record_quietly(cell, stamp, horizon)) return true;
    // Input that many blocks read. With another block's read kept, this does what `remember` would.
    auto& [first, second] = cell.others;
    if (!reads_global || cell.write >= horizon || !first.is_plain_read() ||
        !second.is_plain_read() || order_.block_at(first.time()) == block_number(warp)) {
      return false;
    }
    second = stamp;
    return true;
  };
  lane_mask rest = 0;
  if (history_cell* row =
          access.contiguous ? history_.row_of_cells(base + access.addresses[0], size) : nullptr) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (!record(row[lane], lane)) rest |= lane_bit(lane);
    }
    return rest;
  }
  for (const unsigned lane : each_lane(access.lanes)) {
    for (history_cell& cell : history_.cells(base + access.addresses[lane], size)) {
      if (!record(cell, lane)) rest |= lane_bit(lane);
    }
  }
  return rest;
}

inline void race_checker::check_lane(lane_access now) {
  if (now.stamp.strong()) pass_flags(now);
  if (now.access.asynchronous) {
    now.stamp = now.stamp.as_in_flight();
    copies_.start(now.warp, now.access, now.location, now.stamp);
  }
  const std::span<history_cell> cells = history_.cells(now.location, now.bytes);
  now.bytes >>= std::countr_zero(cells.size());
  for (history_cell& cell : cells) {
    now.stamp.writes() ? check_write(cell, now) : check_read(cell, now);
    now.location += now.bytes;
  }
}

inline void race_checker::check_read(history_cell& cell, const lane_access& now) {
  if (!is_ordered(cell.write, now)) {
    judge(cell.write, cell, now);
  } else if (cell.write >= order_.launch_start()) {
    check_path_of_read(cell.write, now);
  }
  for (const access_stamp other : cell.others) {
    if (other.writes() && !is_ordered(other, now)) judge(other, cell, now);
  }
  remember(cell, now.stamp, now);
}

/// Two kinds of read can miss a write of this launch, even one that is ordered before them.
inline void race_checker::check_path_of_read(access_stamp write, const lane_access& now) {
  const access_site& read = sites_[now.stamp];
  if (read.read_only) report(write, now, race_cause::read_only_cache);
  if (!read.is_bulk_copy() || sites_[write].is_bulk_copy()) return;
  const state_space space = now.access.space;
  const bool is_left_over =
      space == state_space::shared && order_.block_at(write.time()) != block_number(now.warp);
  if (!is_left_over && !order_.is_proxy_fenced(write, space) &&
      !may_be_memcpy_async(*now.warp.block->launch->kernel, *read.instruction)) {
    report(write, now, race_cause::no_proxy_fence);
  }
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
                                   const lane_visit& now) const {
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
  const std::uint32_t element = sites_[now.stamp].element_bytes;
  for (std::uint64_t at = now.location; at < now.location + now.bytes; at += element) {
    const std::span<history_cell> cells = history_.cells(at, element);
    const std::uint32_t cell_bytes = element >> std::countr_zero(cells.size());
    overlapped_.clear();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const access_stamp write = cells[i].write;
      if (!write.strong() || write < order_.launch_start()) continue;
      const std::uint64_t start =
          (at + i * cell_bytes) & ~std::uint64_t{sites_[write].element_bytes - 1};
      if (overlapped_.empty() || overlapped_.back().stamp != write)
        overlapped_.push_back({start, write});
    }
    const flag_access flag{now.warp, now.access, now.lane, at, now.stamp};
    if (now.access.kind != access_kind::store) read_flag(flag, overlapped_, now);
    if (now.stamp.writes()) flags_.publish(flag, overlapped_);
  }
}

inline void race_checker::read_flag(const flag_access& read, std::span<const flag_write> writes,
                                    const lane_access& now) {
  const bool is_flag = sites_.has_volatile() && flow_.use_of(*read.access.instruction).is_flag;
  if (is_flag) flags_.mark_flag(read.warp, read.location);
  for (const flag_write& write : writes) {
    const bool stale = has_lane(stale_.stale_lanes(), read.lane);
    flags_.collect(read, write, stale);
    // Volatile data says nothing of what came before it.
    const bool looks = read.access.kind == access_kind::load
                           ? is_flag || !sites_[read.stamp].is_volatile()
                           : observes(now);
    if (looks && write.stamp >= now.horizon) flags_.observe(read, write, stale);
  }
}

/// Decides about two conflicting accesses that no clock orders. True if they are allowed, so that
/// the earlier one may yet race with a third.
bool race_checker::judge(access_stamp earlier, const history_cell& cell, const lane_access& now) {
  const access_site& first = sites_[earlier];
  const access_site& second = sites_[now.stamp];
  const std::uint64_t item = now.location & ~std::uint64_t{first.element_bytes - 1};
  const auto changes_nothing = [&] {
    return now.stamp.writes() && keeps_value(now.warp, now.access, now.lane);
  };
  if (are_morally_strong(earlier, now)) {
    if ((!first.is_volatile() && !second.is_volatile()) || !earlier.strong() ||
        !now.stamp.strong() || changes_nothing() ||
        !misuses_volatile(race_with(earlier, now), item)) {
      return true;
    }
  } else if (spares_cell(first, second, now) || spares_cell(second, first, now)) {
    return true;
  } else if (earlier.strong() && earlier.writes() && !now.stamp.strong()) {
    if (flags_.has_observed(now.warp, item, cell.write)) return false;
  }
  // As when many threads set `*changed = true`: a race by the letter, with only one outcome.
  const bool same_value = first.kind == access_kind::store && second.kind == access_kind::store &&
                          !first.asynchronous && changes_nothing();
  if (!is_excused_race(*now.warp.block->launch->kernel, now.access.space,
                       now.access.addresses[now.lane], first, second)) {
    report(earlier, now, same_value ? race_cause::same_value : race_cause::unordered);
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

/// An atomic on 1 or 2 bytes loads the word around them, and swaps it for one in which only those
/// bytes differ. That does nothing to the word's other bytes, such as those of this cell.
bool race_checker::spares_cell(const access_site& wide, const access_site& narrow,
                               const lane_access& now) {
  if (wide.element_bytes > access_site::word_bytes ||
      std::max(narrow.element_bytes, now.bytes) >= wide.element_bytes) {
    return false;
  }
  if (wide.kind == access_kind::load) {
    return wide.instruction->on_enclosing_word || flow_.use_of(*wide.instruction).guess;
  }
  return (wide.changed_bytes >> now.location % access_site::word_bytes & low_bits(now.bytes)) == 0;
}

race race_checker::race_with(access_stamp earlier, const lane_access& now) {
  return {now.warp, now.access, now.lane, earlier, now.stamp, sites_, order_, flags_, flow_};
}

void race_checker::report(access_stamp earlier, const lane_access& now, race_cause cause) {
  const int variant = cause == race_cause::unordered
                          ? static_cast<int>(order_.kinship_of(earlier, now.stamp))
                          : -static_cast<int>(cause);
  log_.report({now.access.instruction, earlier.site(), variant},
              [&] { return explain(race_with(earlier, now), cause); });
}

}  // namespace scanlab::emulator
