// From a lane's address to the bytes that it means. Every access of a kernel is checked here or in
// coalesced.hpp, which is why no pointer in a kernel can reach the emulator's own memory.
#pragma once

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

/// The widest access of one lane: a vector of four doubles.
inline constexpr u32 max_access_bytes = 32;

/// memcpy for one lane's access, with no call for the common sizes.
inline void copy_access(std::byte* to, const std::byte* from, u32 size) {
  switch (size) {
    case sizeof(u32):
      std::memcpy(to, from, sizeof(u32));
      break;
    case sizeof(u64):
      std::memcpy(to, from, sizeof(u64));
      break;
    case 2 * sizeof(u64):
      std::memcpy(to, from, 2 * sizeof(u64));
      break;
    default:
      std::memcpy(to, from, size);
  }
}

/// Splits one instruction's lanes into groups that each lie in one region of memory. Nearly always
/// there is just one:
///
///     while (groups.next()) use(groups.access);
///
/// Afterwards `access.data` is set for every lane. For a lane at fault, it points at spare zeros.
class access_groups {
 public:
  access_groups(warp_state& warp, const ptx_instruction& instruction, access_kind kind, u32 size,
                lane_mask lanes);

  /// Sets each lane's address from an `[operand]`, and `offset` bytes further.
  void aim(const ptx_operand& address, state_space space, u64 offset = 0);
  /// By default an address must be a multiple of the size.
  void require_alignment(u32 alignment) { alignment_ = alignment; }

  bool next();
  /// Tells the observers of the current group.
  void announce() const { notify(*warp_.run, &observer::on_access, warp_, access); }

  memory_access access;

 private:
  struct region {
    state_space space = state_space::global;
    u64 window = 0;  ///< What a generic address has over an address in the space.
    u64 start = 0;   ///< In the space.
    u64 size = 0;
    std::byte* data = nullptr;
    std::size_t lane_stride = 0;  ///< Each lane has a local memory of its own.
    const device_allocation* allocation = nullptr;

    [[nodiscard]] bool holds(u64 address, u64 bytes) const {
      return bytes <= size && address - window - start <= size - bytes;
    }
  };

  [[nodiscard]] region region_of(u64 address) const;
  [[nodiscard]] region global_region(u64 address) const;
  [[nodiscard]] bool forbids(const region& memory) const;

  lane_mask cover(const region& memory);
  [[nodiscard]] std::optional<fault_info> diagnose(unsigned lane) const;
  void reject_first_lane();

  warp_state& warp_;
  lane_mask rest_;
  state_space space_ = state_space::generic;
  u32 alignment_;
  std::array<std::byte, max_access_bytes> spare_;
};

/// The allocation that holds a global address, or null.
inline const device_allocation* find_allocation(launch_state& run,
                                                const ptx_instruction& instruction, u64 address) {
  const device_allocation*& recent =
      run.recent_allocations[instruction.rank % run.recent_allocations.size()];
  if (recent == nullptr || !recent->holds(address, 1)) recent = run.memory->find(address);
  return recent;
}

/// One lane's bytes at a generic address, for printf and its kin. Observers get `on_print`.
u64 peek(warp_state& warp, unsigned lane, u64 address, u32 size);

}  // namespace scanlab::emulator
