// From the machine's terms (instructions, lanes, addresses) to a reader's (lines, threads, arrays).
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

/// "ns::kernel" or "tile": a mangled name without its template arguments, parameters and owner.
std::string short_name(const std::string& mangled);

/// The first frame in the user's own code. Without line information, the text is the PTX.
source_place place_of(const ptx_instruction& instruction);

finding_step step_of(const thread_id& who, const ptx_instruction& instruction, std::string action);
finding_step step_of(const warp_view& warp, unsigned lane, const ptx_instruction& instruction,
                     std::string action);

/// A place in or near an allocation. In a launch, it is named after the argument that points to it.
memory_place global_place(const device_allocation& allocation, device_address address,
                          std::uint32_t item_bytes, const launch_view* launch = nullptr);
/// A place in or near the closest shared array, or else in the array that starts at `start`.
memory_place shared_place(const launch_view& launch, std::uint64_t offset, std::uint32_t item_bytes,
                          std::optional<std::uint64_t> start = {});
/// A place in or near the local variables of the function that a lane is running.
memory_place local_place(const warp_view& warp, unsigned lane, const ptx_instruction& instruction,
                         std::uint64_t offset, std::uint32_t item_bytes);
/// The place that one lane accesses.
memory_place place_of(const warp_view& warp, const memory_access& access, unsigned lane);

/// "tile[3]".
std::string item_name(const memory_place& place);
/// "lanes 0-15, 20".
std::string lane_list(lane_mask lanes);

}  // namespace scanlab::emulator
