// Where an instruction's address or mask comes from, as far as the code of its function shows.
// A run has only numbers: it cannot tell a[300] from the item of b that happens to lie there.
//
// nvcc gives nearly every result a register of its own, so each register gets one answer for the
// whole function. In doubt the answer is "not known", and the checkers then assume nothing.
#pragma once

#include "verify/emulator/machine/decode/draft.hpp"

namespace scanlab::emulator {

/// Sets `array`, `on_enclosing_word` and `trusts_active_mask` of each instruction. They must have
/// their ranks, and their operands must still number PTX's own registers.
void trace_provenance(draft_function& function);

}  // namespace scanlab::emulator
