// The runtime's entry points that the emulator lacks, and all of the driver's.
//
// The build gives each symbol of the real libraries a weak definition that calls one of these (see
// CMakeLists.txt). So every program loads, and stops only if it really makes such a call.
#pragma once

#include <string>

namespace scanlab::emulator::runtime {

/// Names the call and the line that made it, and exits with status 3.
[[noreturn]] void missing_call(const char* name);

/// The same for the driver. It names the program or the library that has the code at `caller`.
[[noreturn]] void driver_call(const char* name, const void* caller);

/// Reports what was found so far, prints the message, and exits with status 3.
[[noreturn]] void refuse_to_go_on(const std::string& message);

}  // namespace scanlab::emulator::runtime
