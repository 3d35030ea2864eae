// The frame of every read-modify-write, which `atom`, `red` and `mbarrier` fill in.
#pragma once

#include "verify/emulator/machine/execute/addressing.hpp"
#include "verify/emulator/machine/execute/spins.hpp"

namespace scanlab::emulator {

inline constexpr u32 max_atomic_bytes = 16;

/// What lane l found, at byte l * size. A lane at fault finds zeros.
using found_values = std::array<std::byte, warp_size * max_atomic_bytes>;

/// Runs `update(lane, bytes, space)` for each lane in turn. It returns false if it did not write.
template <class Update>
found_values read_modify_write(warp_state& warp, access_groups& groups, Update update) {
  found_values found{};
  memory_access& access = groups.access;
  access.found = found.data();
  const u32 size = access.size;
  while (groups.next()) {
    bool changed = false;
    for (const unsigned lane : each_lane(access.lanes)) {
      std::byte* bytes = access.data[lane];
      std::byte* old = &found[lane * size];
      copy_access(old, bytes, size);
      if (!update(lane, bytes, access.space)) access.writing &= ~lane_bit(lane);
      changed = changed || std::memcmp(old, bytes, size) != 0;
    }
    groups.announce();
    if (changed) {
      warp.run->published = true;
      note_change(warp, access.lanes);
    } else if (warp.recording != 0) {
      record_reads(warp, access, nullptr);
    }
  }
  return found;
}

}  // namespace scanlab::emulator
