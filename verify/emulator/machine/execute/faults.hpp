// Ends a launch with a message that says what went wrong, in which thread and on which line.
#pragma once

#include <string>

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

/// Returns only if an observer asks for the kernel to go on.
void report_bad_access(warp_state& warp, const fault_info& fault);

/// At the running instruction.
[[noreturn]] void raise_fault(warp_state& warp, fault_kind kind, lane_mask lanes,
                              const std::string& cause);

/// "file.cu:12 in kernel scan(int*)"
std::string place_of(const launch_view& launch, const ptx_instruction& instruction);

/// "0x300000010010 (byte 16 of an allocation of 400 bytes)"
std::string describe_address(const launch_state& run, state_space space, u64 address);

}  // namespace scanlab::emulator
