// How unset bits pass through an instruction. The rules are exact for the instructions with which a
// compiler moves, packs and selects, so that padding and speculated work stay harmless. The idea is
// Memcheck's (Seward and Nethercote, "Using Valgrind to Detect Undefined Value Errors with
// Bit-Precision", 2005).
#pragma once

#include "verify/emulator/checkers/unset_registers.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

/// `bits` as they are once a value of this type is widened to 64 bits.
std::uint64_t widened(std::uint64_t bits, ptx_type type);

/// Works out the destinations of an instruction that reads and writes only one lane's registers.
/// Call it before the instruction runs.
void propagate(unset_registers& registers, const warp_view& warp,
               const ptx_instruction& instruction, unsigned lane);

/// The same for a shuffle, vote, match or redux. `from_absent_lane` is what a shuffle gets from a
/// lane that takes no part.
void propagate(unset_registers& registers, const warp_view& warp, const warp_collective& collective,
               const unset_part& from_absent_lane);

}  // namespace scanlab::emulator
