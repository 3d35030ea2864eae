// `--schedule exhaustive`: runs the search, and tells the user what came of it.
#pragma once

#include <memory>

#include "verify/emulator/host/options.hpp"
#include "verify/emulator/search/planned_schedule.hpp"

namespace scanlab::emulator::runtime {

struct search_outcome {
  /// What the process is to go on with; null if the options ask for no search.
  std::unique_ptr<planned_schedule> schedule;
  bool failed = false;  ///< The program failed under that schedule.
};

/// Call before the program begins, as this forks. Notes a failed schedule in `chosen`, for replays.
search_outcome search_if_asked(machine& gpu, options& chosen);

}  // namespace scanlab::emulator::runtime
