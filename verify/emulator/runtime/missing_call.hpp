// The runtime's entry points that the emulator lacks.
//
// The build gives each symbol of the real library a weak definition that calls this (see
// CMakeLists.txt). So every program loads, and stops only if it really makes such a call.
#pragma once

namespace scanlab::emulator::runtime {

/// Names the call and the line that made it, and exits with status 3.
[[noreturn]] void missing_call(const char* name);

}  // namespace scanlab::emulator::runtime
