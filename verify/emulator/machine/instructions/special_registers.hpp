// %tid, %clock and the other registers that the machine fills in.
#pragma once

#include <optional>
#include <string_view>

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

/// None if PTX has no such register. Throws `unsupported` for one that the emulator lacks.
std::optional<ptx_operand> special_register(std::string_view name, std::string_view component);

bool is_clock(const ptx_operand& operand);

u64 special_value(const warp_view& warp, const ptx_operand& special_operand, unsigned lane);
/// As an instruction reads it: looking at the clock makes it tick.
per_lane<u64> read_special(warp_state& warp, const ptx_operand& special_operand);

}  // namespace scanlab::emulator
