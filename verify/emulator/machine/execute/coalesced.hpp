// The short cut for the access that GPU code is written to make: lane after lane takes word after
// word of one array. One comparison of rows shows that, and then only the two ends need a check.
#pragma once

#include "verify/emulator/machine/execute/addressing.hpp"
#include "verify/emulator/machine/execute/operands.hpp"

namespace scanlab::emulator {

/// Null unless all of the range lies in the block's shared memory.
inline std::byte* shared_range(const warp_state& warp, u32 address, u32 bytes) {
  const std::span<std::byte> shared = warp.block->shared;
  return u64{address} + bytes <= shared.size() ? &shared[address] : nullptr;
}

/// Null unless all of the range lies in one allocation that a kernel may write.
inline std::byte* global_range(const warp_state& warp, u64 address, u32 bytes) {
  const device_allocation* allocation = find_allocation(*warp.run, *warp.next, address);
  const bool usable = allocation != nullptr && allocation->kind != allocation_kind::constant &&
                      allocation->holds(address, bytes);
  return usable ? allocation->data + (address - allocation->address) : nullptr;
}

/// The first lane's word, if the running instruction's access is coalesced and has no fault.
/// Otherwise null. `Address` is the type of its address register: u32 for shared memory, u64 for
/// global.
template <class Word, class Address>
std::byte* coalesced_words(const warp_state& warp, const ptx_operand& address, lane_mask lanes) {
  const Address* bases = row_of<Address>(warp, address);
  const unsigned first = first_lane(lanes);
  const auto start = static_cast<Address>(bases[first] + address.value);
  const auto of_lane_0 = static_cast<Address>(bases[first] - first * sizeof(Word));
  const lane_mask in_step = lanes_where([=](unsigned lane) {
    return bases[lane] == static_cast<Address>(of_lane_0 + lane * sizeof(Word));
  });
  if ((lanes & ~in_step) != 0 || start % sizeof(Word) != 0) return nullptr;
  const auto bytes = static_cast<u32>(std::bit_width(lanes >> first) * sizeof(Word));
  if constexpr (sizeof(Address) == sizeof(u32)) {
    return shared_range(warp, start, bytes);
  } else {
    return global_range(warp, start, bytes);
  }
}

}  // namespace scanlab::emulator
