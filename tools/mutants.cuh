// The switch behind tools/mutate.sh. All mutants are compiled into one program, and the script
// picks one by overwriting this number in the program's PTX.
#pragma once

/// False in the one mutant that takes out what this call guards.
__device__ inline bool mutant_keeps(unsigned mutant) {
  unsigned chosen = 0;
  asm("mov.u32 %0, 1999999999;" : "=r"(chosen));
  return chosen != mutant;
}

// A macro, because asm takes only literal text.
#define MUTANT_ASM(kept, opcode, order, ...)  \
  do {                                        \
    if (kept) {                               \
      asm volatile(opcode order __VA_ARGS__); \
    } else {                                  \
      asm volatile(opcode __VA_ARGS__);       \
    }                                         \
  } while (false)
