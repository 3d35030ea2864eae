// A block's 16 barriers. As on a GPU, a barrier counts warps: a warp has arrived when each of its
// lanes has arrived or exited, at whichever instructions.
#include <algorithm>
#include <utility>

#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/execute/paths.hpp"
#include "verify/emulator/machine/execute/spins.hpp"
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/waiting.hpp"

namespace scanlab::emulator {
namespace {

// `ptx_instruction::mode` has the action, and above it a flag.
enum class action : u8 { sync, arrive, count, all, any };
constexpr u8 aligned_flag = 8;

// The sources are the barrier's number, the threads expected (0 for all), and perhaps a vote.
enum source : u8 { number_source, threads_source, vote_source };

action action_of(const ptx_instruction& instruction) {
  return static_cast<action>(instruction.mode & ~aligned_flag);
}

void give_result(warp_state& warp, const path& held, const barrier_state& barrier) {
  const action what = action_of(*held.at);
  if (what < action::count) return;
  per_lane<u64> results;
  const bool all = barrier.votes_for == barrier.votes;
  results.fill(what == action::all ? static_cast<u64>(all) : barrier.votes_for);
  write_lanes(warp, held.at->destinations[0], held.lanes, results);
}

void release_barrier(block_state& block, u32 number) {
  barrier_state& barrier = block.barriers[number];
  const std::size_t warps = block.warps.size();
  std::array<lane_mask, max_block_warps> released;
  for (std::size_t index = 0; index < warps; ++index) {
    warp_state& warp = block.warp_states[index];
    released[index] = 0;
    for (path& held : warp.others) {
      if (held.status != path_status::at_barrier || held.awaits != number ||
          (held.lanes & barrier.arrived[index]) == 0) {
        continue;
      }
      give_result(warp, held, barrier);
      release(warp, held);
      released[index] |= held.lanes;
    }
    if (released[index] != 0) make_runnable(warp);
  }
  notify(*block.warp_states[0].run, &observer::on_barrier_release, block,
         barrier_release{number, {barrier.arrived.data(), warps}, {released.data(), warps}});
  barrier.warps_arrived = barrier.warps_expected = barrier.votes = barrier.votes_for = 0;
  std::fill_n(barrier.arrived.begin(), warps, 0);
}

inline void complete_if_due(warp_state& warp, u32 number) {
  block_state& block = *warp.home;
  barrier_state& barrier = block.barriers[number];
  lane_mask& gathered = warp.gathering[number];
  if (gathered != 0 && (warp.alive & ~gathered) == 0) {
    barrier.arrived[warp.index] |= std::exchange(gathered, 0);
    ++barrier.warps_arrived;
  }
  const u32 expected = barrier.warps_expected != 0 ? barrier.warps_expected : block.live_warps;
  if (barrier.warps_arrived != 0 && barrier.warps_arrived >= expected)
    release_barrier(block, number);
}

[[noreturn, gnu::noinline]] void refuse_barrier(warp_state& warp, lane_mask lanes, u32 number,
                                                u32 threads) {
  raise_fault(warp, fault_kind::illegal_instruction, lanes,
              "barrier " + std::to_string(number) + " for " + counted(threads, "thread") +
                  ": barriers are numbered from 0 to 15, and count whole warps");
}

void arrive_together(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes,
                     u32 number) {
  const u32 threads = words_of<u32>(warp, instruction.sources[threads_source])[first_lane(lanes)];
  if (number >= barrier_count || threads % warp_size != 0)
    refuse_barrier(warp, lanes, number, threads);
  const bool waits = action_of(instruction) != action::arrive;
  if (!warp.run->followers.empty()) {
    notify(*warp.run, &observer::on_barrier_arrive, warp,
           barrier_arrival{.instruction = &instruction,
                           .lanes = lanes,
                           .barrier = number,
                           .expected = threads,
                           .waits = waits,
                           .aligned = (instruction.mode & aligned_flag) != 0});
  }
  barrier_state& barrier = warp.home->barriers[number];
  barrier.warps_expected = threads / warp_size;
  if (action_of(instruction) >= action::count) {
    barrier.votes += std::popcount(lanes);
    barrier.votes_for +=
        std::popcount(lanes & read_predicate(warp, instruction.sources[vote_source]));
  }
  if (warp.recording != 0) record_meeting(warp, lanes, true);
  if (waits) hold(warp, lanes, path_status::at_barrier, number);
  warp.gathering[number] |= lanes;
  complete_if_due(warp, number);
}

void arrive(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  each_group(warp, instruction.sources[number_source], lanes, [&](lane_mask group, u64 number) {
    arrive_together(warp, instruction, group, static_cast<u32>(number));
  });
}

/// As in __syncthreads, the barrier's number is a constant.
void arrive_at_one(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  arrive_together(warp, instruction, lanes,
                  static_cast<u32>(instruction.sources[number_source].value));
}

semantics decode_barrier(decoder& input) {
  if (input.take(".warp")) return decode_syncwarp(input);
  if (input.take(".cluster")) decoder::refuse("clusters are not emulated");
  input.take(".cta");
  const bool aligned = input.take(".aligned") || input.statement().opcode == "bar";
  u8 what = input.require_one_of({".sync", ".arrive", ".red"});
  const bool votes = static_cast<action>(what) == action::count;
  if (votes) {
    what += input.require_one_of({".popc", ".and", ".or"});
    const bool counts = static_cast<action>(what) == action::count;
    input.destination(input.take_type({counts ? ptx_type::u32 : ptx_type::pred}));
  }
  input.instruction.mode = aligned ? what | aligned_flag : what;
  input.source(ptx_type::u32);
  if (input.operands_left() > (votes ? 1U : 0U)) {
    input.source(ptx_type::u32);
  } else {
    input.implied_source(0, ptx_type::u32);
  }
  if (votes) input.source(ptx_type::pred);
  return input.draft().sources[number_source].kind == operand_kind::constant ? arrive_at_one
                                                                             : arrive;
}

constexpr auto rules = std::to_array<rule>({
    {"bar", ptx_opcode::bar, decode_barrier},
    {"barrier", ptx_opcode::bar, decode_barrier},
});

}  // namespace

void complete_barriers_after_exit(warp_state& warp) {
  for (u32 number = 0; number < barrier_count; ++number) {
    if (warp.gathering[number] != 0 || warp.home->barriers[number].warps_arrived != 0)
      complete_if_due(warp, number);
  }
}

std::span<const rule> barrier_rules() { return rules; }

}  // namespace scanlab::emulator
