// The instruction set, a family to a file. Each file holds its instructions' semantics, the rules
// that decode them, and a table of those rules. To add an instruction, add a line to a table.
#pragma once

#include <span>
#include <string_view>

#include "verify/emulator/machine/decode/decoder.hpp"

namespace scanlab::emulator {

std::span<const rule> integer_rules();
std::span<const rule> bit_rules();
std::span<const rule> float_rules();
std::span<const rule> comparison_rules();
std::span<const rule> conversion_rules();
std::span<const rule> move_rules();
std::span<const rule> load_store_rules();
std::span<const rule> atomic_rules();
std::span<const rule> async_copy_rules();
std::span<const rule> collective_rules();
std::span<const rule> barrier_rules();
std::span<const rule> control_rules();
/// `st.bulk` shares only its name with `st`.
const rule& bulk_store_rule();

/// `add` and its like have one rule for floats and one for integers. Throws `unsupported`.
const rule& find_rule(std::string_view opcode, bool on_floats);

/// The semantics of an unsupported instruction.
[[noreturn]] void refuse_to_run(warp_state& warp, const ptx_instruction& instruction, lane_mask);

/// The rule of an instruction that changes nothing a program can see.
semantics decode_hint(decoder& input);

}  // namespace scanlab::emulator
