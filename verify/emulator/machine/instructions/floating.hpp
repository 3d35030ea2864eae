// The part of floating-point arithmetic that atomics need too.
#pragma once

#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {

/// One lane's result of any floating-point instruction, under the host's current rounding mode.
u64 float_result(const ptx_instruction& instruction, const source_bits& in);

}  // namespace scanlab::emulator
