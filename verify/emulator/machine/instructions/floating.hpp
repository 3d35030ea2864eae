// The part of floating-point arithmetic that atomics and `redux` need too.
#pragma once

#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {

/// One lane's result of any floating-point instruction, under the host's current rounding mode.
u64 float_result(const ptx_instruction& instruction, const source_bits& in);

// In the `mode` of `min` and `max`.
inline constexpr u8 keeps_nan = 8;     ///< `.NaN`
inline constexpr u8 drops_signs = 16;  ///< `.abs`

}  // namespace scanlab::emulator
