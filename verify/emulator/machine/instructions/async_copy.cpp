// Asynchronous copies, and the `mbarrier` objects in shared memory that can wait for them.
//
// A copy's bytes move when it is issued. Observers are told that it is asynchronous, and when it is
// waited for, so they can tell a read that came too early.
#include <algorithm>

#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/instructions/atomic.hpp"
#include "verify/emulator/machine/instructions/families.hpp"

namespace scanlab::emulator {
namespace {

constexpr u32 max_copy_bytes = 16;

// Copies.

struct copy_piece {
  u64 offset = 0;
  u32 size = max_copy_bytes;
  u32 source_size = max_copy_bytes;  ///< The rest is filled with zeros.
};

/// `instruction.space` is the destination's; the source is in the other of shared and global.
void copy(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes, copy_piece piece) {
  const bool to_shared = instruction.space == state_space::shared;
  access_groups from(warp, instruction, access_kind::load, piece.source_size,
                     piece.source_size == 0 ? 0 : lanes);
  from.aim(instruction.addresses[1], to_shared ? state_space::global : state_space::shared,
           piece.offset);
  from.require_alignment(piece.size);
  from.access.asynchronous = true;
  while (from.next()) from.announce();

  access_groups to(warp, instruction, access_kind::store, piece.size, lanes);
  to.aim(instruction.addresses[0], instruction.space, piece.offset);
  to.access.asynchronous = true;
  while (to.next()) to.announce();

  for (const unsigned lane : each_lane(lanes)) {
    std::byte* destination = to.access.data[lane];
    if (piece.source_size < piece.size) std::memset(destination, 0, piece.size);
    if (piece.source_size > 0) copy_access(destination, from.access.data[lane], piece.source_size);
  }
  note_change(warp, lanes);
}

/// The sources are the size, then how much of it to read, or a predicate that says to read nothing.
void copy_async(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const auto size = static_cast<u32>(instruction.sources[0].value);
  const ptx_operand& limit = instruction.sources.back();
  each_group(warp, limit, lanes, [&](lane_mask group, u64 value) {
    if (limit.kind == operand_kind::predicate) value = value != 0 ? 0 : size;
    copy(warp, instruction, group,
         {.size = size, .source_size = static_cast<u32>(std::min<u64>(value, size))});
  });
}

void commit_group(warp_state& warp, const ptx_instruction& /*instruction*/, lane_mask lanes) {
  notify(*warp.run, &observer::on_async_commit, warp, lanes);
}

void wait_group(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  notify(*warp.run, &observer::on_async_wait, warp, lanes,
         static_cast<u32>(instruction.sources[0].value));
}

void wait_all(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  commit_group(warp, instruction, lanes);
  notify(*warp.run, &observer::on_async_wait, warp, lanes, 0U);
}

void commit_bulk_group(warp_state& warp, const ptx_instruction& /*instruction*/, lane_mask lanes) {
  notify(*warp.run, &observer::on_bulk_commit, warp, lanes);
}

/// `ptx_instruction::mode` is 1 for `.read`.
void wait_bulk_group(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  notify(*warp.run, &observer::on_bulk_wait, warp, lanes,
         static_cast<u32>(instruction.sources[0].value), instruction.mode != 0);
}

// Barrier objects.

/// Its layout is opaque to programs. A phase ends when no arrival and no byte is outstanding.
struct mbarrier {
  u64 phase : 1;
  u64 expected : 20;
  u64 pending : 20;
  s64 bytes : 23;

  void end_phase_if_done() {
    if (pending != 0 || bytes != 0) return;
    phase = phase == 0 ? 1 : 0;
    pending = expected;
  }
};
static_assert(sizeof(mbarrier) == sizeof(u64));

// The bits of an update's `ptx_instruction::mode`.
constexpr u8 arrives = 1;
constexpr u8 leaves = 2;
constexpr u8 expects_bytes = 4;
constexpr u8 completes_bytes = 8;
constexpr u8 follows_copies = 16;

/// The first source is a count of bytes if the mode is about bytes, and else one of arrivals.
mbarrier updated(mbarrier barrier, u8 mode, u64 count) {
  const bool counts_bytes = (mode & (expects_bytes | completes_bytes)) != 0;
  const u64 arrivals = counts_bytes ? 1 : count;
  if ((mode & expects_bytes) != 0) barrier.bytes += static_cast<s64>(count);
  if ((mode & completes_bytes) != 0) barrier.bytes -= static_cast<s64>(count);
  if ((mode & leaves) != 0) barrier.expected -= arrivals;
  if ((mode & arrives) != 0) barrier.pending -= arrivals;
  if (mode != follows_copies) barrier.end_phase_if_done();
  return barrier;
}

void aim_at_barrier(access_groups& groups, const ptx_instruction& instruction) {
  groups.aim(instruction.addresses.back(), instruction.space);
  groups.access.scope = thread_scope::block;
}

/// Tells the observers, once for each barrier that the lanes name.
void tell(warp_state& warp, const memory_access& barriers, lane_mask lanes, mbarrier_event event) {
  while (lanes != 0) {
    const device_address offset = barriers.addresses[first_lane(lanes)];
    const lane_mask group =
        lanes & lanes_where([&](unsigned lane) { return barriers.addresses[lane] == offset; });
    notify(*warp.run, &observer::on_mbarrier, warp, group, static_cast<u32>(offset), event);
    lanes &= ~group;
  }
}

/// A copy that signals a barrier is complete at once, so it updates the barrier at once too.
void update_barrier(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  access_groups groups(warp, instruction, access_kind::atomic, sizeof(mbarrier), lanes);
  aim_at_barrier(groups, instruction);
  const bool is_bulk = instruction.opcode == ptx_opcode::cp_async_bulk;
  if (is_bulk) groups.access.order = memory_order::release;
  lane_mask ending = 0;
  const found_values found =
      read_modify_write(warp, groups, [&](unsigned lane, std::byte* bytes, state_space) {
        const auto old = std::bit_cast<mbarrier>(load_bytes(bytes, sizeof(u64)));
        const mbarrier now =
            updated(old, instruction.mode, warp.value(instruction.sources[0], lane));
        store_bytes(bytes, std::bit_cast<u64>(now), sizeof(u64));
        if (now.phase != old.phase) ending |= lane_bit(lane);
        return true;
      });
  if (is_bulk) tell(warp, groups.access, lanes, mbarrier_event::awaits_bulk_copy);
  if ((instruction.mode & follows_copies) != 0) {
    tell(warp, groups.access, lanes, mbarrier_event::awaits_copies);
  }
  tell(warp, groups.access, ending, mbarrier_event::phase_ends);
  // An arrival's token is the state that it found.
  for (const unsigned lane : each_lane(instruction.destinations.empty() ? 0 : lanes)) {
    write_lane(warp, instruction.destinations[0], lane,
               load_bytes(&found[lane * sizeof(u64)], sizeof(u64)));
  }
}

void initialise_barrier(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  access_groups groups(warp, instruction, access_kind::store, sizeof(mbarrier), lanes);
  aim_at_barrier(groups, instruction);
  while (groups.next()) groups.announce();
  for (const unsigned lane : each_lane(lanes)) {
    mbarrier barrier{};
    barrier.pending = barrier.expected = warp.value(instruction.sources[0], lane);
    store_bytes(groups.access.data[lane], std::bit_cast<u64>(barrier), sizeof(u64));
  }
  note_change(warp, lanes);
}

/// The source is a token or a parity. Either way, its low bit names the phase to wait for.
void test_barrier(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  access_groups groups(warp, instruction, access_kind::load, sizeof(mbarrier), lanes);
  aim_at_barrier(groups, instruction);
  while (groups.next()) {
    groups.announce();
    if (warp.recording != 0) record_reads(warp, groups.access, nullptr);
  }
  lane_mask passing = 0;
  for (const unsigned lane : each_lane(lanes)) {
    const auto barrier = std::bit_cast<mbarrier>(load_bytes(groups.access.data[lane], sizeof(u64)));
    const bool over = barrier.phase != warp.value(instruction.sources[0], lane) % 2;
    write_lane(warp, instruction.destinations[0], lane, over ? 1 : 0);
    if (over) passing |= lane_bit(lane);
  }
  tell(warp, groups.access, passing, mbarrier_event::wait_succeeds);
}

void pending_count(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  for (const unsigned lane : each_lane(lanes)) {
    write_lane(warp, instruction.destinations[0], lane,
               std::bit_cast<mbarrier>(warp.value(instruction.sources[0], lane)).pending);
  }
}

void copy_bulk(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  for (const unsigned lane : each_lane(lanes)) {
    const u64 size = warp.value(instruction.sources[0], lane);
    if (size % max_copy_bytes != 0 || size > warp.block->shared.size()) {
      raise_fault(warp, fault_kind::illegal_instruction, lane_bit(lane),
                  "a bulk copy of " + counted(size, "byte") +
                      ": it must be a multiple of 16, and fit in shared memory");
    }
    for (u64 offset = 0; offset < size; offset += max_copy_bytes) {
      copy(warp, instruction, lane_bit(lane), {.offset = offset});
    }
    if (instruction.mode == completes_bytes) update_barrier(warp, instruction, lane_bit(lane));
  }
}

// Rules.

semantics decode_bulk(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  if (input.take(".prefetch")) return decode_hint(input);
  if (input.take(".tensor")) decoder::refuse("tensor maps are not emulated");
  instruction.opcode = ptx_opcode::cp_async_bulk;
  const bool signals = input.require_one_of({".bulk_group", ".mbarrier::complete_tx::bytes"}) == 1;
  input.require_one_of({".shared::cluster", ".shared::cta"});
  input.require_one_of({".global"});
  instruction.space = signals ? state_space::shared : state_space::global;
  instruction.mode = signals ? completes_bytes : 0;
  instruction.synchronising = signals;
  input.address();
  input.address();
  input.source(ptx_type::u32);
  if (signals) input.address();
  if (input.take_cache_hints()) input.next_operand();
  return copy_bulk;
}

semantics decode_arrival_of_copies(decoder& input) {
  input.instruction.opcode = ptx_opcode::mbarrier;
  input.require_one_of({".arrive"});
  // Without `.noinc`, the arrival is one that the instruction itself adds to those expected.
  input.instruction.mode = input.take(".noinc") ? follows_copies | arrives : follows_copies;
  input.instruction.order = memory_order::release;
  input.instruction.synchronising = true;
  input.take_space();
  input.take_type({ptx_type::b64});
  input.address();
  input.implied_source(1, ptx_type::u32);
  return update_barrier;
}

semantics decode_cp(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  if (input.take(".reduce")) decoder::refuse("bulk reductions are not emulated");
  input.require_one_of({".async"});
  const bool bulk = input.take(".bulk");
  if (input.take(".commit_group")) {
    instruction.opcode = ptx_opcode::cp_async_commit;
    return bulk ? commit_bulk_group : commit_group;
  }
  if (const auto wait = input.take_one_of({".wait_group", ".wait_all"})) {
    instruction.opcode = ptx_opcode::cp_async_wait;
    instruction.mode = bulk && input.take(".read") ? 1 : 0;
    input.implied_source(*wait == 0 ? input.immediate() : 0, ptx_type::u32);
    if (bulk) return wait_bulk_group;
    return *wait == 0 ? wait_group : wait_all;
  }
  if (bulk) return decode_bulk(input);
  if (input.take(".mbarrier")) return decode_arrival_of_copies(input);

  input.require_one_of({".shared", ".shared::cta"});
  input.require_one_of({".global"});
  instruction.space = state_space::shared;
  const bool has_cache_policy = input.take_cache_hints();
  input.address();
  input.address();
  const u64 size = input.immediate();
  if (size != 4 && size != 8 && size != max_copy_bytes) input.malformed("the size is 4, 8 or 16");
  input.implied_source(size, ptx_type::u32);
  if (input.operands_left() > (has_cache_policy ? 1U : 0U)) {
    input.source(input.at_predicate() ? ptx_type::pred : ptx_type::u32);
  }
  if (has_cache_policy) input.next_operand();
  return copy_async;
}

semantics decode_barrier_test(decoder& input) {
  input.take_order(memory_order::acquire);
  input.destination(ptx_type::pred);
  input.address();
  input.source(input.take(".parity") ? ptx_type::u32 : ptx_type::b64);
  if (input.operands_left() > 0) input.next_operand();  // How long to try for.
  return test_barrier;
}

semantics decode_barrier_update(decoder& input) {
  ptx_instruction& instruction = input.instruction;
  const auto arrival = input.take_one_of({".arrive", ".arrive_drop"});
  if (arrival) {
    instruction.mode = *arrival == 0 ? arrives : arrives | leaves;
    if (input.take(".expect_tx")) instruction.mode |= expects_bytes;
    input.take(".noComplete");
    input.destination(ptx_type::b64);
  } else {
    const bool expects = input.require_one_of({".expect_tx", ".complete_tx"}) == 0;
    instruction.mode = expects ? expects_bytes : completes_bytes;
  }
  input.take_order(arrival ? memory_order::release : memory_order::relaxed);
  input.address();
  input.operands_left() > 0 ? input.source(ptx_type::u32) : input.implied_source(1, ptx_type::u32);
  return update_barrier;
}

semantics decode_mbarrier(decoder& input) {
  if (input.take(".inval")) return decode_hint(input);
  input.take_type({ptx_type::b64});
  if (input.take(".pending_count")) {
    input.destination(ptx_type::u32);
    input.source(ptx_type::b64);
    return pending_count;
  }
  input.take_space();
  if (input.take(".init")) {
    input.address();
    input.source(ptx_type::u32);
    return initialise_barrier;
  }
  input.instruction.synchronising = true;
  return input.take_one_of({".test_wait", ".try_wait"}) ? decode_barrier_test(input)
                                                        : decode_barrier_update(input);
}

constexpr auto rules = std::to_array<rule>({
    {"cp", ptx_opcode::cp_async, decode_cp},
    {"mbarrier", ptx_opcode::mbarrier, decode_mbarrier},
});

}  // namespace

std::span<const rule> async_copy_rules() { return rules; }

}  // namespace scanlab::emulator
