#include "verify/launcher/seeds.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "verify/emulator/search/repeated_input.hpp"
#include "verify/emulator/trace/variables.hpp"
#include "verify/files/interrupt.hpp"

namespace scanlab::launcher {
namespace {

/// Never returns, and runs no destructor: the temporary files are the parent's.
[[noreturn]] void run_unseen(std::uint64_t seed, const std::function<int(std::uint64_t)>& run) {
  try {
    emulator::become_silent_copy();
    unsetenv(emulator::trace::recording_variable);
    unsetenv(emulator::trace::timeline_variable);
    _exit(run(seed));
  } catch (const std::exception&) {
    _exit(EXIT_FAILURE);  // The run in view will say why.
  }
}

}  // namespace

chosen_seed choose_seed(std::uint64_t first, std::uint64_t count,
                        const std::function<int(std::uint64_t)>& run) {
  chosen_seed chosen{first};
  if (count == 1) return chosen;
  emulator::repeated_input input;
  std::fflush(nullptr);
  for (; chosen.seed - first < count - 1; ++chosen.seed) {
    say_on_interrupt("scanlab: stopped at seed " + std::to_string(chosen.seed) + "; the " +
                     std::to_string(chosen.seed - first) + " before it passed\n");
    input.rewind();
    const emulator::repeated_input::forked copy = input.fork_reader();
    if (copy.process == 0) run_unseen(chosen.seed, run);
    chosen.has_failed = !input.succeeds(copy);
    if (chosen.has_failed) break;
  }
  say_on_interrupt("");
  input.read_here();
  return chosen;
}

}  // namespace scanlab::launcher
