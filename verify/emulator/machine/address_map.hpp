// Where things are in the generic address space. Only `mapped` is real memory of this process;
// the other addresses are names, chosen to lie clear of where Linux puts a program's own data.
#pragma once

#include <cstdint>

#include "verify/emulator/machine/instruction.hpp"

namespace scanlab::emulator::address_map {

inline constexpr std::uint64_t mapped = 0x2000'0000'0000;  ///< Pinned and managed memory.
inline constexpr std::uint64_t device = 0x3000'0000'0000;
inline constexpr std::uint64_t device_end = 0x4000'0000'0000;
inline constexpr std::uint64_t shared = 0x4100'0000'0000;
inline constexpr std::uint64_t local = 0x4200'0000'0000;
inline constexpr std::uint64_t param = 0x4300'0000'0000;
inline constexpr std::uint64_t functions = 0x4400'0000'0000;

/// What to add to an address in a space to make it generic.
constexpr std::uint64_t window_of(state_space space) {
  if (space == state_space::shared) return shared;
  if (space == state_space::local) return local;
  return space == state_space::param ? param : 0;
}

/// A window reaches below its start too, so that index -1 of a shared array is still seen as a
/// fault in shared memory.
constexpr state_space space_of(std::uint64_t generic) {
  constexpr std::uint64_t reach = std::uint64_t{1} << 36U;
  if (generic < device_end) return state_space::global;
  for (const state_space space : {state_space::shared, state_space::local, state_space::param}) {
    if (generic - window_of(space) + reach < 2 * reach) return space;
  }
  return state_space::global;
}

}  // namespace scanlab::emulator::address_map
