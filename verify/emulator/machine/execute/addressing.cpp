#include "verify/emulator/machine/execute/addressing.hpp"

#include "verify/emulator/machine/address_map.hpp"
#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/execute/wide_vectors.hpp"

namespace scanlab::emulator {
namespace {

template <class Word>
SCANLAB_WIDE_VECTORS void add_offset(const Word* __restrict bases, u64 offset, u64 meaningful,
                                     u64* __restrict addresses) {
  for (unsigned lane = 0; lane < warp_size; ++lane)
    addresses[lane] = (bases[lane] + offset) & meaningful;
}

/// Where lane l's bytes are if its address is `origin`, and the last offset at which they may be.
struct lane_map {
  u64 origin;
  u64 last_offset;
  std::uintptr_t data;
  std::size_t lane_stride;
  u64 alignment;
  u64 size;
};

enum class warp_layout : u8 { faulty, scattered, contiguous };

/// Maps a whole warp, with no branch for each lane. An offset, or its distance from the last good
/// one, has its top bit set just when it is out of range.
SCANLAB_WIDE_VECTORS warp_layout map_all_lanes(const lane_map& map, const u64* __restrict addresses,
                                               std::byte** __restrict data) {
  u64 out_of_range = 0;
  u64 address_bits = 0;
  u64 out_of_step = map.lane_stride;
  u64 in_step = addresses[0];
  std::uintptr_t lane_data = map.data;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const u64 offset = addresses[lane] - map.origin;
    out_of_range |= offset | (map.last_offset - offset);
    address_bits |= addresses[lane];
    out_of_step |= addresses[lane] ^ in_step;
    data[lane] = reinterpret_cast<std::byte*>(lane_data + offset);
    in_step += map.size;
    lane_data += map.lane_stride;
  }
  if (static_cast<s64>(out_of_range) < 0 || (address_bits & (map.alignment - 1)) != 0)
    return warp_layout::faulty;
  return out_of_step == 0 ? warp_layout::contiguous : warp_layout::scattered;
}

/// The allocation that the instruction's pointer came from, if its code shows that.
const device_allocation* array_of(const launch_state& run, const ptx_instruction& instruction) {
  u64 pointer = instruction.array;
  if (address_map::space_of(pointer) == state_space::param) {
    const u64 offset = pointer - address_map::param;
    if (offset >= run.parameters.size() || run.parameters.size() - offset < sizeof pointer) {
      return nullptr;
    }
    pointer = load_bytes(&run.parameters[offset], sizeof pointer);
  }
  return run.memory->nearest(pointer);
}

}  // namespace

access_groups::access_groups(warp_state& warp, const ptx_instruction& instruction, access_kind kind,
                             u32 size, lane_mask lanes)
    : warp_(warp), rest_(lanes), alignment_(size) {
  access.instruction = &instruction;
  access.kind = kind;
  access.order = instruction.order;
  access.scope = instruction.scope;
  access.size = size;
}

void access_groups::aim(const ptx_operand& address, state_space space, u64 offset) {
  space_ = space;
  offset += address.value;
  // Addresses in the small spaces have 32 bits, and compilers rely on their wrapping.
  const u64 meaningful = address_map::window_of(space) != 0 ? low_bits(32) : low_bits(64);
  u64* addresses = access.addresses.data();
  if (address.kind == operand_kind::constant) {
    access.addresses.fill(offset & meaningful);
  } else if (address.kind == operand_kind::frame) {
    add_offset(warp_.frame.data(), offset, meaningful, addresses);
  } else if (address.bytes == sizeof(u64)) {
    add_offset(row_of<u64>(warp_, address), offset, meaningful, addresses);
  } else {
    add_offset(row_of<u32>(warp_, address), offset, meaningful, addresses);
  }
}

access_groups::region access_groups::global_region(u64 address) const {
  const device_allocation* allocation = find_allocation(*warp_.run, *access.instruction, address);
  if (allocation == nullptr) return {};
  const bool constant = allocation->kind == allocation_kind::constant;
  return {.space = constant ? state_space::constant : state_space::global,
          .start = allocation->address,
          .size = access.instruction->on_enclosing_word
                      ? round_up(allocation->size, size_of(access.instruction->type))
                      : allocation->size,
          .data = allocation->data,
          .allocation = allocation};
}

access_groups::region access_groups::region_of(u64 address) const {
  const bool generic = space_ == state_space::generic;
  const state_space space = generic ? address_map::space_of(address) : space_;
  const u64 window = generic ? address_map::window_of(space) : 0;
  switch (space) {
    case state_space::shared:
      return {space, window, 0, warp_.block->shared.size(), warp_.block->shared.data()};
    case state_space::local:
      return {space, window, 0, warp_.stack_stride, warp_.stack.data(), warp_.stack_stride};
    case state_space::param: {
      const std::span<const std::byte> parameters = warp_.run->parameters;
      // `forbids` keeps writes out.
      return {space, window, 0, parameters.size(), const_cast<std::byte*>(parameters.data())};
    }
    default:
      return global_region(address);
  }
}

bool access_groups::forbids(const region& memory) const {
  return access.kind != access_kind::load &&
         (memory.space == state_space::constant || memory.space == state_space::param);
}

/// The remaining lanes that may use this region.
lane_mask access_groups::cover(const region& memory) {
  if (memory.size < access.size || forbids(memory)) return 0;
  const lane_map map{memory.window + memory.start,
                     memory.size - access.size,
                     reinterpret_cast<std::uintptr_t>(memory.data),
                     memory.lane_stride,
                     alignment_,
                     access.size};
  if (rest_ == all_lanes) {
    const warp_layout layout = map_all_lanes(map, access.addresses.data(), access.data.data());
    access.contiguous = layout == warp_layout::contiguous;
    if (layout != warp_layout::faulty) return all_lanes;
  }
  lane_mask inside = 0;
  for (const unsigned lane : each_lane(rest_)) {
    const u64 address = access.addresses[lane];
    const u64 offset = address - map.origin;
    if (offset > map.last_offset || (address & (map.alignment - 1)) != 0) continue;
    inside |= lane_bit(lane);
    access.data[lane] = memory.data + lane * map.lane_stride + offset;
  }
  return inside;
}

[[gnu::flatten]] bool access_groups::next() {
  while (rest_ != 0) {
    const unsigned first = first_lane(rest_);
    const region memory = region_of(access.addresses[first]);
    const lane_mask inside = cover(memory);
    if (!has_lane(inside, first)) {
      reject_first_lane();
      continue;
    }
    rest_ &= ~inside;
    access.lanes = inside;
    access.writing = access.kind == access_kind::load ? 0 : inside;
    access.space = memory.space;
    access.allocation = memory.allocation;
    if (memory.window != 0) {
      for (const unsigned lane : each_lane(inside)) access.addresses[lane] -= memory.window;
    }
    return true;
  }
  return false;
}

std::optional<fault_info> access_groups::diagnose(unsigned lane) const {
  const u64 address = access.addresses[lane];
  const region memory = region_of(address);
  fault_info fault{.kind = fault_kind::out_of_bounds,
                   .instruction = access.instruction,
                   .thread = thread_of(warp_, lane),
                   .space = memory.space,
                   .address = address - memory.window,
                   .size = access.size,
                   .writes = access.kind != access_kind::load,
                   .nearest = memory.allocation};
  if (memory.holds(address, access.size)) {
    if (!forbids(memory) && (address & (alignment_ - 1)) == 0) return std::nullopt;
    fault.kind = forbids(memory) ? fault_kind::read_only : fault_kind::misaligned;
  } else if (memory.space == state_space::global && memory.allocation == nullptr) {
    const device_allocation* near = warp_.run->memory->nearest(address);
    const device_allocation* home = array_of(*warp_.run, *access.instruction);
    fault.nearest = home != nullptr ? home : near;
    if (near == nullptr) {
      fault.kind = fault_kind::wild_pointer;
    } else if (fault.nearest->freed()) {
      fault.kind = fault_kind::use_after_free;
    }
  }
  // A GPU may well go on past the end of an array, but never after a misaligned access.
  if (fault.kind < fault_kind::wild_pointer && (address & (alignment_ - 1)) != 0) {
    fault.kind = fault_kind::misaligned;
  }
  return fault;
}

/// Reports it together with the other lanes that made the same mistake.
[[gnu::noinline]] void access_groups::reject_first_lane() {
  std::optional<fault_info> first;
  for (const unsigned lane : each_lane(rest_)) {
    const std::optional<fault_info> fault = diagnose(lane);
    if (!first) first = fault;
    if (!fault || !first || fault->kind != first->kind || fault->nearest != first->nearest)
      continue;
    first->lanes |= lane_bit(lane);
    access.data[lane] = spare_.data();
  }
  if (!first) return;
  spare_ = {};
  report_bad_access(warp_, *first);
  rest_ &= ~first->lanes;
}

u64 peek(warp_state& warp, unsigned lane, u64 address, u32 size) {
  access_groups groups(warp, *warp.next, access_kind::load, size, lane_bit(lane));
  groups.aim({.kind = operand_kind::constant, .value = address}, state_space::generic);
  groups.require_alignment(1);
  if (groups.next()) notify(*warp.run, &observer::on_print, warp, groups.access);
  return load_bytes(groups.access.data[lane], size);
}

}  // namespace scanlab::emulator
