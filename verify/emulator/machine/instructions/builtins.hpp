// The functions that PTX calls but does not define, because the driver supplies them.
#pragma once

#include <string_view>

#include "verify/emulator/machine/instruction.hpp"

namespace scanlab::emulator {

struct builtin {
  std::string_view name;
  semantics call;
  ptx_type result;
  /// What its result and arguments take, as a call lays them out.
  std::uint32_t argument_bytes;
};

/// Throws `unsupported` if there is none of this name.
const builtin& builtin_named(std::string_view name);

}  // namespace scanlab::emulator
