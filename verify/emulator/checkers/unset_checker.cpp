// The kernel's side of the checker: loads, stores, instructions and calls.
#include "verify/emulator/checkers/unset_checker.hpp"

#include <algorithm>

#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/library_exceptions.hpp"
#include "verify/emulator/checkers/unset_rules.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::uint32_t word_bytes = 4;
/// Stacks are interleaved in pieces as long as the widest access, so that none is torn apart.
constexpr std::size_t stack_piece = 4 * sizeof(double);

std::size_t interleaved(std::size_t address, unsigned lane) {
  return (address / stack_piece * warp_size + lane) * stack_piece + address % stack_piece;
}

bool meets_other_lanes(ptx_opcode opcode) {
  return opcode >= ptx_opcode::bar_warp && opcode <= ptx_opcode::elect;
}

/// Whether its guard decides more than the value of a register.
bool has_effect(const ptx_instruction& instruction) {
  return (instruction.destinations.empty() && instruction.opcode != ptx_opcode::hint) ||
         instruction.opcode == ptx_opcode::atom;
}

/// The bits of a place that stay unset after an atomic whose operand is set.
std::uint64_t left_unset(const warp_view& warp, const ptx_instruction& atomic, unsigned lane,
                         std::uint64_t unset) {
  if (has_modifier(atomic, ".and")) return unset & warp.value(atomic.sources.front(), lane);
  if (has_modifier(atomic, ".or")) return unset & ~warp.value(atomic.sources.front(), lane);
  return ~std::uint64_t{0};
}

}  // namespace

void unset_checker::on_launch_begin(const launch_view& launch) {
  origins_.begin_launch(*launch.kernel);
  flow_ = code_flow(*launch.kernel);
}

void unset_checker::on_block_begin(const block_view& block) {
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back()->slot + 1));
  for (const warp_view* warp : block.warps) warps_[warp->slot] = warp_shadow();

  // The gaps between the arrays count as set: to read one is a fault of bounds, and only that.
  const launch_view& launch = *block.launch;
  shared_.resize(std::max<std::size_t>(shared_.size(), block.slot + 1));
  unset_bytes& shared = shared_[block.slot];
  shared.clear();
  shared.grow(launch.shared_bytes, false);
  for (const ptx_variable& array : launch.kernel->shared_variables) {
    shared.assign(array.offset, array.size, !array.zeroed);
  }
  shared.assign(launch.kernel->dynamic_shared_offset, launch.shape.dynamic_shared_bytes, true);
}

void unset_checker::on_instruction(const warp_view& warp, const ptx_instruction& instruction,
                                   lane_mask present, lane_mask active) {
  unset_registers& registers = warps_[warp.slot].registers;
  if (registers.all_set()) return;
  const ptx_opcode opcode = instruction.opcode;
  if (has_effect(instruction)) {
    check_use(finding_kind::unset_branch, warp, instruction, instruction.guard, present);
  }
  if (opcode == ptx_opcode::brx) {
    check_use(finding_kind::unset_branch, warp, instruction, instruction.sources.front(), active);
  }
  if (opcode != ptx_opcode::hint) {
    for (const ptx_operand& address : instruction.addresses) {
      check_use(finding_kind::unset_address, warp, instruction, address, active);
    }
  }
  // The results of these are worked out when they happen.
  if (opcode == ptx_opcode::atom || meets_other_lanes(opcode)) return;

  const bool computes = opcode < ptx_opcode::ld;
  const lane_mask affected = computes ? registers.lanes(instruction.sources) & active : 0;
  const lane_mask undecided = registers.lanes(instruction.guard) & present;
  for (const unsigned lane : each_lane(undecided)) {
    const unset_part either{~std::uint64_t{0}, registers.read(instruction.guard, lane).origin,
                            true};
    for (const ptx_operand& destination : instruction.destinations) {
      registers.write(warp, destination, lane, either);
    }
  }
  for (const unsigned lane : each_lane(affected & ~undecided)) {
    propagate(registers, warp, instruction, lane);
  }
  registers.make_set(warp, instruction.destinations, active & ~affected & ~undecided);
}

void unset_checker::check_use(finding_kind kind, const warp_view& warp,
                              const ptx_instruction& instruction, const ptx_operand& operand,
                              lane_mask lanes) {
  unset_registers& registers = warps_[warp.slot].registers;
  const lane_mask unset = registers.lanes(operand) & lanes;
  const bool is_branch = kind == finding_kind::unset_branch;
  for (const unsigned lane : each_lane(unset)) {
    const unset_part value = registers.read(operand, lane);
    if (is_branch && origins_.is_library_scratch(value) &&
        is_library_code(*warp.block->launch->kernel, instruction)) {
      continue;
    }
    log_.report({&instruction, value.origin, -static_cast<int>(kind)}, [&] {
      const char* action = is_branch ? "branches on that value" : "uses that value in an address";
      return origins_.explain(kind, value, step_of(warp, lane, instruction, action));
    });
  }
  registers.make_set(warp, {&operand, 1}, unset);  // One report is enough.
}

void unset_checker::on_collective(const warp_view& warp, const warp_collective& collective) {
  if (collective.opcode == ptx_opcode::bar_warp) return;
  unset_part from_absent_lane;
  if (collective.opcode == ptx_opcode::shfl && collective.lanes != all_lanes) {
    for (const unsigned lane : each_lane(collective.lanes)) {
      if (has_lane(collective.lanes, collective.source_lanes[lane])) continue;
      from_absent_lane = {~std::uint64_t{0}, origins_.of_shuffle(warp, collective, lane)};
      break;
    }
  }
  unset_registers& registers = warps_[warp.slot].registers;
  if (from_absent_lane || !registers.all_set()) {
    propagate(registers, warp, collective, from_absent_lane);
  }
}

void unset_checker::on_call(const warp_view& warp, const ptx_function& callee, lane_mask lanes) {
  unset_bytes& stacks = warps_[warp.slot].stacks;
  for (const unsigned lane : each_lane(lanes)) {
    const std::size_t end = warp.frame[lane] + callee.frame_bytes;
    stacks.grow(interleaved(end, warp_size), true);
    for (std::size_t at = warp.frame[lane] + callee.argument_bytes; at < end;) {
      const std::size_t piece = std::min(end - at, stack_piece - at % stack_piece);
      stacks.assign(interleaved(at, lane), piece, true);
      at += piece;
    }
  }
}

void unset_checker::on_return(const warp_view& warp, const ptx_function& callee, lane_mask lanes) {
  // The machine restores the outer call's registers, whose state was not kept.
  if (callee.recursive) warps_[warp.slot].registers.make_set(warp, callee.registers, lanes);
}

unset_bytes& unset_checker::locate(const warp_view& warp, const memory_access& access,
                                   per_lane<std::size_t>& offsets) {
  if (access.space == state_space::local) {
    unset_bytes& stacks = warps_[warp.slot].stacks;
    std::size_t last = 0;
    for (const unsigned lane : each_lane(access.lanes)) {
      offsets[lane] = interleaved(access.addresses[lane], lane);
      last = std::max(last, offsets[lane]);
    }
    stacks.grow(last + access.size, true);
    return stacks;
  }
  const bool is_shared = access.space == state_space::shared;
  const device_address start = is_shared ? 0 : access.allocation->address;
  for (unsigned lane = 0; lane < warp_size; ++lane) offsets[lane] = access.addresses[lane] - start;
  return is_shared ? shared_[warp.block->slot] : shadow_of(*access.allocation);
}

void unset_checker::on_access(const warp_view& warp, const memory_access& access) {
  if (access.space == state_space::param || access.space == state_space::constant) return;
  per_lane<std::size_t> offsets;
  unset_bytes& memory = locate(warp, access, offsets);
  shadowed_access at{warp, access, warps_[warp.slot].registers, memory, offsets};
  for (const unsigned lane : each_lane(access.lanes)) {
    if (!memory.is_set(offsets[lane], access.size)) at.unset_lanes |= lane_bit(lane);
  }
  if (access.asynchronous) return copy(at);
  if (access.instruction->opcode > ptx_opcode::red) {
    // The machine's own writes: to a barrier object, or the result of malloc or printf.
    for (const unsigned lane : each_lane(at.unset_lanes))
      memory.assign(offsets[lane], access.size, false);
    return;
  }
  switch (access.kind) {
    case access_kind::load:
      return load(at);
    case access_kind::store:
      return store(at);
    case access_kind::atomic:
      return update(at);
  }
}

/// Some of the bytes that a lane reads. If they were never written, this read is their origin.
unset_part unset_checker::read(const shadowed_access& at, unsigned lane, std::uint32_t skip,
                               std::uint32_t size) {
  const bool stale = has_lane(stale_.unset_lanes(), lane);
  unset_part value =
      stale ? unset_part{bits_of_bytes(size)} : at.memory.load(at.offsets[lane] + skip, size);
  if (!value || value.origin != 0) return value;
  value.origin = origins_.of_read(at.warp, at.access, lane, stale);
  return value;
}

void unset_checker::load(const shadowed_access& at) {
  const ptx_instruction& instruction = *at.access.instruction;
  const std::uint32_t element = at.access.size / instruction.destinations.size();
  for (const unsigned lane : each_lane(at.unset_lanes | stale_.unset_lanes())) {
    std::uint32_t skip = 0;
    for (const ptx_operand& destination : instruction.destinations) {
      unset_part value = read(at, lane, skip, element);
      if (at.access.size == word_bytes && value.bits != bits_of_bytes(word_bytes) &&
          flow_.use_of(instruction).guess)
        value = {};  // As for the swap itself, in `update`.
      value.bits = widened(value.bits, instruction.type);
      at.registers.write(at.warp, destination, lane, value);
      skip += element;
    }
  }
}

void unset_checker::store(const shadowed_access& at) {
  const memory_access& access = at.access;
  const std::span<const ptx_operand> sources = access.instruction->sources;
  const std::uint32_t element = access.size / sources.size();
  const lane_mask unset_sources = at.registers.lanes(sources) & access.lanes;
  const bool is_strong = access.allocation != nullptr && access.order != memory_order::weak;
  for (const unsigned lane : each_lane(at.unset_lanes | unset_sources)) {
    if (is_strong && at.memory.load(at.offsets[lane], element).bits == bits_of_bytes(element)) {
      stale_.mark_first_store(access.addresses[lane]);
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
      at.memory.store(at.offsets[lane] + i * element, element, at.registers.read(sources[i], lane));
    }
  }
  if (unset_sources != 0) note_exposure(access.allocation);
}

void unset_checker::update(const shadowed_access& at) {
  const ptx_instruction& instruction = *at.access.instruction;
  const lane_mask unset_sources = at.registers.lanes(instruction.sources) & at.access.lanes;
  if (unset_sources != 0) note_exposure(at.access.allocation);
  if ((at.unset_lanes | unset_sources) == 0) {
    return at.registers.make_set(at.warp, instruction.destinations, at.access.lanes);
  }
  const bool swaps = has_modifier(instruction, ".cas");
  const bool replaces = swaps || has_modifier(instruction, ".exch");
  const std::size_t count = instruction.sources.size() / (swaps ? 2 : 1);
  const std::uint32_t element = at.access.size / count;
  for (const unsigned lane : each_lane(at.access.lanes)) {
    for (std::size_t i = 0; i < count; ++i) {
      const unset_part found = read(at, lane, i * element, element);
      unset_part stored = at.registers.read(instruction.sources.last(count)[i], lane);
      if (!replaces && (found || stored)) {
        const std::uint64_t bits =
            stored ? ~std::uint64_t{0} : left_unset(at.warp, instruction, lane, found.bits);
        stored = {bits, found ? found.origin : stored.origin, true};
      }
      if (has_lane(at.access.writing, lane)) {
        at.memory.store(at.offsets[lane] + i * element, element, stored);
      }
      // Atomics on small types swap a whole word, and compare the neighbours along with them.
      const bool counts = !swaps || found.bits == bits_of_bytes(element);
      if (i < instruction.destinations.size()) {
        at.registers.write(at.warp, instruction.destinations[i], lane,
                           counts ? found : unset_part{});
      }
    }
  }
}

void unset_checker::copy(const shadowed_access& at) {
  const std::uint32_t size = at.access.size;
  if (at.access.kind == access_kind::load) {
    for (const unsigned lane : each_lane(at.unset_lanes)) {
      for (std::uint32_t skip = 0; skip < size; skip += word_bytes) {
        copied_.push_back({lane, skip, read(at, lane, skip, std::min(size - skip, word_bytes))});
      }
    }
    return;
  }
  for (const unsigned lane : each_lane(at.unset_lanes)) {
    at.memory.assign(at.offsets[lane], size, false);
  }
  for (const copied_word& word : copied_) {
    if (!has_lane(at.access.lanes, word.lane) || word.skip >= size) continue;
    at.memory.store(at.offsets[word.lane] + word.skip, word_bytes, word.part);
  }
  copied_.clear();
}

}  // namespace scanlab::emulator
