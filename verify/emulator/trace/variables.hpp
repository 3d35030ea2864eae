// How a command asks the emulator for a trace: it names a file in a variable, and the emulator
// appends a line at a time, so that what is there survives a crash of the program.
#pragma once

#include <cstddef>

namespace scanlab::emulator::trace {

/// For the player: a JSON object a line, of a launch, a gap (recording.hpp) or a finding.
inline constexpr const char* recording_variable = "SCANLAB_RECORDING_FILE";

/// If set, the recording leaves out what a short input makes dull (abridge.hpp).
inline constexpr const char* brief_variable = "SCANLAB_RECORDING_IS_BRIEF";

/// For Perfetto: an event of the Chrome trace format a line.
inline constexpr const char* timeline_variable = "SCANLAB_TIMELINE_FILE";
inline constexpr std::size_t timeline_bytes = std::size_t{64} << 20;  ///< It is cut about here.

}  // namespace scanlab::emulator::trace
