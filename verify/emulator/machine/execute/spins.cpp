#include "verify/emulator/machine/execute/spins.hpp"

#include <algorithm>

#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/execute/paths.hpp"

namespace scanlab::emulator {
namespace {

using phase = spin_watch::phase;

/// A round that reads more words than this is taken for work, not for waiting.
constexpr std::size_t max_reads = 2048;

void enter_phase(warp_state& warp, spin_watch& watch, phase next) {
  warp.recording -= watch.now == phase::recording ? 1 : 0;
  warp.recording += next == phase::recording ? 1 : 0;
  watch.now = next;
  if (next != phase::recording) return;
  watch.reads.clear();
  watch.outward = false;
  watch.last_read = {};
}

/// Copies the loop's state into the watch; true if it differs from what was there.
bool update_state(const warp_state& warp, const spin_loop& loop, spin_watch& watch) {
  bool changed = false;
  std::size_t offset = 0;
  for (const ptx_operand& reg : loop.state) {
    const std::size_t size = reg.bytes == sizeof(u64) ? 2 * row_bytes : row_bytes;
    if (watch.state.size() < offset + size) watch.state.resize(offset + size);
    const std::byte* row = row_of<std::byte>(warp, reg);
    changed = changed || std::memcmp(&watch.state[offset], row, size) != 0;
    if (changed) std::memcpy(&watch.state[offset], row, size);
    offset += size;
  }
  return changed;
}

/// Whatever was known of these lanes in this loop was of an earlier visit.
spin_watch& fresh_watch(warp_state& warp, u32 loop) {
  for (spin_watch& watch : warp.spins) {
    if (watch.loop != loop || (watch.lanes & warp.lanes) == 0) continue;
    enter_phase(warp, watch, phase::counting);
    watch.loop = 0;
  }
  const auto unused = std::ranges::find(warp.spins, 0U, &spin_watch::loop);
  spin_watch& watch = unused != warp.spins.end() ? *unused : warp.spins.emplace_back();
  watch.loop = loop;
  watch.lanes = warp.lanes;
  return watch;
}

void park(warp_state& warp, spin_watch& watch) {
  enter_phase(warp, watch, phase::parked);
  if (watch.last_read.instruction == nullptr) {
    watch.last_read.instruction = warp.next;
    watch.last_read.thread = thread_of(warp, first_lane(watch.lanes));
  }
  watch.last_read.lanes = watch.lanes;
  if (!warp.listed_as_spinning) warp.run->spinning.push_back(&warp);
  warp.listed_as_spinning = true;
}

bool memory_changed(const spin_watch& watch) {
  return std::ranges::any_of(watch.reads, [](const spin_watch::word& read) {
    return load_bytes(read.data, read.size) != read.value;
  });
}

void add_reads(warp_state& warp, spin_watch& watch, const memory_access& access,
               const std::byte* values) {
  const lane_mask lanes = watch.lanes & access.lanes;
  const u32 word_size = std::min<u32>(access.size, sizeof(u64));
  const auto seen = [&](unsigned lane) {
    return values != nullptr ? values + lane * access.size : access.data[lane];
  };
  for (const unsigned lane : each_lane(lanes)) {
    for (u32 offset = 0; offset < access.size; offset += word_size) {
      const u32 size = std::min(word_size, access.size - offset);
      watch.reads.push_back(
          {access.data[lane] + offset, load_bytes(seen(lane) + offset, size), size});
    }
  }
  // For a report of a hang, a poll says more than a plain load, and global memory more than shared.
  const auto weight = [](const ptx_instruction* instruction, state_space space) {
    return (instruction->synchronising ? 2 : 0) + (space == state_space::global ? 1 : 0);
  };
  waiter& last = watch.last_read;
  if (last.instruction != nullptr &&
      weight(last.instruction, last.space) > weight(access.instruction, access.space)) {
    return;
  }
  const unsigned lane = first_lane(lanes);
  last = {.instruction = access.instruction,
          .thread = thread_of(warp, lane),
          .space = access.space,
          .address = access.addresses[lane],
          .size = word_size,
          .value = load_bytes(seen(lane), word_size)};
}

/// Wakes the warp's parked paths that `should_wake`; false if it has none left.
template <class Predicate>
bool wake_warp(warp_state& warp, Predicate should_wake) {
  lane_mask woken = 0;
  bool still_parked = false;
  for (spin_watch& watch : warp.spins) {
    if (watch.now != phase::parked) continue;
    if (should_wake(watch)) {
      watch.now = phase::woken;
      woken |= watch.lanes;
    } else {
      still_parked = true;
    }
  }
  if (woken == 0) return still_parked;
  for (path& other : warp.others) {
    if ((other.lanes & woken) != 0) other.status = path_status::ready;
  }
  warp.rank_limit = 0;
  make_runnable(warp);
  return still_parked;
}

template <class Predicate>
void wake_all(launch_state& run, Predicate should_wake) {
  std::erase_if(run.spinning, [&](warp_state* warp) {
    warp->listed_as_spinning = wake_warp(*warp, should_wake);
    return !warp->listed_as_spinning;
  });
}

}  // namespace

bool spins_in_vain(warp_state& warp) {
  const ptx_instruction& header = *warp.next;
  const spin_loop& loop = warp.run->kernel->spin_loops[header.loop - 1];
  const bool came_round = warp.from_rank >= header.rank && warp.from_rank <= loop.last_rank;
  const auto known = std::ranges::find_if(warp.spins, [&](const spin_watch& watch) {
    return watch.loop == header.loop && watch.lanes == warp.lanes;
  });
  if (!came_round || known == warp.spins.end()) {
    spin_watch& watch = fresh_watch(warp, header.loop);
    update_state(warp, loop, watch);
    if (loop.polls) enter_phase(warp, watch, phase::recording);
  } else if (update_state(warp, loop, *known)) {
    warp.run->progressed = true;
    enter_phase(warp, *known, phase::counting);
  } else if (known->now == phase::recording && !memory_changed(*known)) {
    park(warp, *known);
    return true;
  } else {
    enter_phase(warp, *known, phase::recording);
  }
  return false;
}

void record_reads(warp_state& warp, const memory_access& access, const std::byte* values) {
  // No other thread can change the other spaces.
  if (access.space != state_space::global && access.space != state_space::shared) return;
  for (spin_watch& watch : warp.spins) {
    if (watch.now != phase::recording || (watch.lanes & access.lanes) == 0) continue;
    const bool has_left =
        access.instruction->rank > warp.run->kernel->spin_loops[watch.loop - 1].last_rank;
    if (has_left || watch.reads.size() > max_reads) {
      enter_phase(warp, watch, phase::counting);
      watch.reads = std::vector<spin_watch::word>();  // Gives the memory back.
    } else {
      add_reads(warp, watch, access, values);
    }
  }
}

void record_change(warp_state& warp, lane_mask lanes) {
  for (spin_watch& watch : warp.spins) {
    if (watch.now == phase::recording && (watch.lanes & lanes) != 0) {
      enter_phase(warp, watch, phase::counting);
    }
  }
}

void record_meeting(warp_state& warp, lane_mask lanes, bool beyond_warp) {
  for (spin_watch& watch : warp.spins) {
    if (watch.now != phase::recording || (watch.lanes & lanes) == 0) continue;
    watch.outward = watch.outward || beyond_warp || (lanes & ~watch.lanes) != 0;
  }
}

void wake_on_changed_memory(launch_state& run) { wake_all(run, memory_changed); }

bool wake_outward_spins(launch_state& run) {
  bool any = false;
  wake_all(run, [&](const spin_watch& watch) {
    any = any || watch.outward;
    return watch.outward;
  });
  return any;
}

void forget_allocations(launch_state& run) {
  run.recent_allocations = {};
  for (const auto& block : run.pool->slots) {
    for (const warp_view* view : block->live_warps != 0 ? block->warps : block->warps.first(0)) {
      warp_state& warp = state_of(*view);
      if (warp.recording == 0 && !warp.listed_as_spinning) continue;
      record_change(warp, all_lanes);
      wake_warp(warp, [](const spin_watch&) { return true; });
    }
  }
}

}  // namespace scanlab::emulator
