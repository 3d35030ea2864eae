// `scanlab emulate --seeds N`: finds the first of several seeds under which a program fails.
#pragma once

#include <cstdint>
#include <functional>

namespace scanlab::launcher {

struct chosen_seed {
  std::uint64_t seed = 0;
  bool has_failed = false;
};

/// Tries all of `count` seeds but the last, unseen and each in a process of its own. Returns the
/// one to run in view: the first that failed, or else the last. That run can then read standard
/// input from its start, as each of the others did. `run` returns an exit status.
chosen_seed choose_seed(std::uint64_t first, std::uint64_t count,
                        const std::function<int(std::uint64_t seed)>& run);

}  // namespace scanlab::launcher
