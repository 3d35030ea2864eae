// A finding that ends its launch cannot be suppressed. The error that it leaves keeps all later
// kernels from running, so a run that passed over it would have checked none of them.
#pragma once

#include "verify/emulator/checkers/finding.hpp"

namespace scanlab::emulator {

/// What such a finding has for its `suppression` on its way to the log, which clears it.
inline constexpr std::string_view never_suppressed = "never";

inline finding as_fatal(finding found) {
  found.suppression = never_suppressed;
  return found;
}

}  // namespace scanlab::emulator
