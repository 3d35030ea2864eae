// What the reports take from the user's source files. Each gives an empty string if it cannot tell,
// as when the program was built on another machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "verify/emulator/machine/kernel.hpp"

namespace scanlab::emulator {

/// Trimmed, and fit to print.
std::string source_line(const std::string& file, std::uint32_t line);

/// PTX keeps no names of parameters, so this reads the kernel's signature. `name` is its own.
std::string parameter_name(const ptx_kernel& kernel, const std::string& name, std::size_t index);

}  // namespace scanlab::emulator
