// An order of the exhaustive search lists the warp that takes each step.
#pragma once

#include <cstdint>

namespace scanlab::emulator {

/// Added to the warp's number if the step is a load that gets an old value.
inline constexpr std::uint64_t stale_step = std::uint64_t{1} << 63U;

}  // namespace scanlab::emulator
