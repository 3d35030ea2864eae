#include "verify/emulator/machine/execute/hang.hpp"

#include <algorithm>

#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/instructions/waiting.hpp"

namespace scanlab::emulator {
namespace {

void add_waiters(const warp_state& warp, wait_kind kind, std::vector<waiter>& waiters) {
  if (kind == wait_kind::memory) {
    for (const spin_watch& watch : warp.spins) {
      if (watch.now == spin_watch::phase::parked) waiters.push_back(watch.last_read);
    }
    return;
  }
  const bool collective = kind == wait_kind::collective;
  for (const path& held : warp.others) {
    if (held.status != (collective ? path_status::at_collective : path_status::at_barrier))
      continue;
    waiters.push_back(
        {.kind = kind,
         .instruction = held.at,
         .thread = thread_of(warp, first_lane(held.lanes)),
         .lanes = held.lanes,
         .missing = collective ? held.awaits & warp.alive & ~lanes_meeting(warp, held) : 0});
  }
}

hang_kind classify(const hang_info& hang, const grid_progress& progress) {
  const bool another_block_could_help = std::ranges::any_of(
      hang.waiters, [](const waiter& one) { return one.space == state_space::global; });
  if (hang.unstarted_blocks == 0 || !another_block_could_help) return hang_kind::deadlock;
  return progress.highest_started >= progress.started ? hang_kind::launch_order
                                                      : hang_kind::residency;
}

std::string headline(const hang_info& hang) {
  const std::string unstarted = counted(hang.unstarted_blocks, "block");
  switch (hang.kind) {
    case hang_kind::launch_order:
      return "the kernel depends on launch order: every resident block is waiting, and the " +
             unstarted + " yet to start include earlier ones. CUDA may start blocks in any order";
    case hang_kind::residency:
      return "the kernel hangs: every resident block is waiting, which leaves no room for the " +
             unstarted + " yet to start";
    default:
      return "the kernel hangs: every thread that is left is waiting";
  }
}

std::string describe(const launch_state& run, const waiter& one) {
  const std::string who = where(*one.instruction) + ": " + describe(one.thread);
  if (one.kind == wait_kind::barrier) return who + " waits at a barrier";
  if (one.kind == wait_kind::collective) {
    return who + " waits for lanes " + hex(one.missing) + " of its warp, which its mask names";
  }
  if (one.size == 0) {
    return who + " loops without reading memory. A flag that is neither volatile nor atomic is " +
           "read only once";
  }
  return who + " keeps reading " + hex(one.value) + " from " +
         describe_address(run, one.space, one.address);
}

/// One line for each instruction that is waited at.
std::string describe_waiters(const launch_state& run, const std::vector<waiter>& waiters) {
  constexpr std::size_t max_lines = 8;
  std::vector<const ptx_instruction*> described;
  std::string text;
  for (const waiter& one : waiters) {
    if (std::ranges::count(described, one.instruction) != 0) continue;
    if (described.size() == max_lines) return text + "\n  and more";
    described.push_back(one.instruction);
    u64 threads = 0;
    for (const waiter& other : waiters) {
      if (other.instruction == one.instruction) threads += std::popcount(other.lanes);
    }
    text += "\n  " + describe(run, one);
    if (threads > 1) text += " (" + std::to_string(threads) + " threads wait here)";
  }
  return text;
}

}  // namespace

void report_hang(const launch_state& run, std::vector<const block_state*> resident,
                 const grid_progress& progress) {
  std::ranges::sort(resident, {}, &block_state::linear);
  hang_info hang{.unstarted_blocks = run.shape.grid.count() - progress.started};
  for (const wait_kind kind : {wait_kind::memory, wait_kind::collective, wait_kind::barrier}) {
    for (const block_state* block : resident) {
      for (const warp_view* warp : block->warps) add_waiters(state_of(*warp), kind, hang.waiters);
    }
  }
  hang.kind = classify(hang, progress);
  notify_all(run, &observer::on_hang, run, hang);
  const ptx_instruction& first =
      hang.waiters.empty() ? run.kernel->code.front() : *hang.waiters.front().instruction;
  const std::string message =
      place_of(run, first) + ": " + headline(hang) + "." + describe_waiters(run, hang.waiters);
  throw kernel_hang(message, std::move(hang));
}

}  // namespace scanlab::emulator
