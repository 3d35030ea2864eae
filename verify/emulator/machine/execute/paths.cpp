#include "verify/emulator/machine/execute/paths.hpp"

#include <algorithm>

#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/execute/spins.hpp"

namespace scanlab::emulator {
namespace {

/// How long a path may keep the rest of its warp waiting. Most spins are recognised, and parked at
/// once. This is for the others, whose own warp may hold the lock that they want.
constexpr u64 max_steps_unshared = 50'000;

bool can_run(const path& candidate) { return candidate.status <= path_status::deferred; }

void set_aside(warp_state& warp, path_status status) {
  if (warp.lanes != 0) warp.others.push_back({warp.next, warp.lanes, status, warp.from_rank});
  warp.lanes = 0;
}

const path* lowest_ready(const std::vector<path>& paths) {
  const path* best = nullptr;
  for (const path& candidate : paths) {
    if (candidate.status != path_status::ready) continue;
    if (best == nullptr || candidate.at->rank < best->at->rank) best = &candidate;
  }
  return best;
}

[[gnu::noinline]] bool switch_among_paths(warp_state& warp) {
  set_aside(warp, path_status::ready);
  const path* best = lowest_ready(warp.others);
  if (best == nullptr) {
    for (path& other : warp.others) {
      if (can_run(other)) other.status = path_status::ready;
    }
    best = lowest_ready(warp.others);
    if (best == nullptr) return false;
  }
  warp.next = best->at;
  warp.from_rank = best->from_rank;
  warp.rank_limit = no_rank;
  std::size_t kept = 0;
  for (const path& other : warp.others) {
    if (can_run(other) && other.at == warp.next) {
      warp.lanes |= other.lanes;
      if (other.from_rank != warp.from_rank) warp.from_rank = 0;
      continue;
    }
    if (other.status == path_status::ready) {
      warp.rank_limit = std::min(warp.rank_limit, other.at->rank);
    }
    warp.others[kept++] = other;
  }
  warp.others.resize(kept);
  return true;
}

/// Makes the ready path of lowest rank the running one, joined by all others at its instruction.
/// False if none is ready.
bool switch_path(warp_state& warp) {
  if (warp.lanes != 0 || warp.others.size() != 1) return switch_among_paths(warp);
  // A warp that has not diverged comes here twice for each barrier, so it gets a short cut.
  const path& only = warp.others.back();
  if (!can_run(only)) return false;
  warp.next = only.at;
  warp.lanes = only.lanes;
  warp.from_rank = only.from_rank;
  warp.rank_limit = no_rank;
  warp.others.clear();
  return true;
}

void share_the_warp(warp_state& warp, u32 steps) {
  warp.steps_unshared = std::ranges::any_of(warp.others, can_run) ? warp.steps_unshared + steps : 0;
  if (warp.steps_unshared <= max_steps_unshared) return;
  warp.steps_unshared = 0;
  set_aside(warp, path_status::deferred);
  switch_path(warp);
}

void unlist(warp_state& warp) {
  std::vector<const warp_view*>& runnable = warp.run->runnable;
  const warp_view* last = runnable.back();
  runnable[warp.runnable_index] = last;
  state_of(*last).runnable_index = warp.runnable_index;
  runnable.pop_back();
  warp.runnable_index = not_listed;
}

/// Runs the running path's next instruction.
void step(warp_state& warp, bool traced) {
  const ptx_instruction& instruction = *warp.next;
  lane_mask active = warp.lanes;
  if (instruction.guard.kind != operand_kind::none) {
    active &= read_predicate(warp, instruction.guard);
  }
  if (traced || warp.watchers != 0) [[unlikely]] {
    notify(*warp.run, &observer::on_instruction, warp, instruction, warp.lanes, active);
  }
  warp.following = &instruction + 1;
  if (active != 0) {
    if (u64* runs = warp.run->runs) ++runs[instruction.rank];
    instruction.execute(warp, instruction, active);
  }
  warp.from_rank = instruction.rank;
  warp.next = warp.following;
}

}  // namespace

void make_runnable(warp_state& warp) {
  launch_state& run = *warp.run;
  if (run.running == &warp || !switch_path(warp) || warp.runnable_index != not_listed) return;
  warp.runnable_index = static_cast<u32>(run.runnable.size());
  run.runnable.push_back(&warp);
}

u32 run_turn(warp_state& warp, u32 steps, bool stop_before_synchronising) {
  launch_state& run = *warp.run;
  const bool traced = run.traces_all_warps;
  run.running = &warp;
  u32 done = 0;
  do {
    if (warp.next->loop != 0 && spins_in_vain(warp)) [[unlikely]] {
      hold(warp, warp.lanes, path_status::parked);
    } else {
      step(warp, traced);
      ++done;
    }
    if (warp.next->rank >= warp.rank_limit && !switch_path(warp)) break;
  } while (done < steps && !(stop_before_synchronising && warp.next->synchronising));
  run.running = nullptr;

  if (warp.lanes == 0) {
    unlist(warp);
  } else {
    share_the_warp(warp, done);
  }
  return done;
}

}  // namespace scanlab::emulator
