// `--schedule exhaustive`: runs the search, and tells the user what came of it.
#pragma once

#include <memory>

#include "verify/emulator/checkers/stale_hooks.hpp"
#include "verify/emulator/host/options.hpp"
#include "verify/emulator/host/project_options.hpp"
#include "verify/emulator/search/planned_schedule.hpp"

namespace scanlab::emulator::runtime {

struct search_outcome {
  /// What the process is to go on with; null if the options ask for no search.
  std::unique_ptr<planned_schedule> schedule;
  bool failed = false;  ///< The program failed under that schedule.
};

/// Call before the program begins, as this forks. Notes a failed schedule in `chosen`, for replays.
search_outcome search_if_asked(machine& gpu, options& chosen, project_options& project);

/// Lets the search, if there is one, choose the stale reads. `scanlab emulate` hears of them.
stale_hooks stale_hooks_for(planned_schedule* searched);

}  // namespace scanlab::emulator::runtime
