#include "verify/emulator/search/program_search.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>

#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/search/explorer.hpp"
#include "verify/emulator/search/repeated_input.hpp"

namespace scanlab::emulator {
namespace {

run_record* record_shared_with_copies() {
  void* memory =
      mmap(nullptr, sizeof(run_record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "the search cannot get memory");
  return new (memory) run_record;
}

std::vector<std::uint64_t> order_of(const run_record& run) {
  std::vector<std::uint64_t> order(run.size);
  for (std::size_t i = 0; i < run.size; ++i) order[i] = run.steps[i].in_order();
  return order;
}

std::string explain(search_gap gap) {
  switch (gap) {
    case search_gap::schedule_limit:
      return "there are more. Make the launch smaller, raise --search-limit, or add "
             "--no-stale-reads";
    case search_gap::too_many_warps:
      return "a launch is too large to search: its blocks must all be resident at once, with at "
             "most " +
             counted(max_searched_warps, "warp");
    case search_gap::too_many_steps:
      return "a run went on past " + counted(max_searched_steps, "synchronising step") +
             ". Make the launch smaller. A wait that counts its rounds has endless schedules";
    case search_gap::not_repeatable:
      return "the program did not repeat itself under the same schedule. Give it the same input "
             "each time: no random numbers, and no clock";
    case search_gap::several_threads:
      return "several host threads launch kernels, in an order that the search cannot vary";
    default:
      return "a kernel waits in a way that the search cannot reorder: through a barrier, on the "
             "clock, for a plain store, or with only a part of a busy warp";
  }
}

/// Runs the schedules. Returns in each copy, and last in the original.
search_result explore(std::uint64_t schedule_limit, run_record* record, repeated_input& input,
                      std::uint64_t& first_digest) {
  search_result result{.record = record};
  explorer search;
  for (std::optional<run_plan> plan = run_plan{}; plan; plan = search.after(*record)) {
    if (result.schedules == schedule_limit) {
      result.gap = search_gap::schedule_limit;
      break;
    }
    input.rewind();
    const repeated_input::forked copy = input.fork_reader();
    if (copy.process == 0) {
      become_silent_copy();
      return {.is_copy = true, .plan = *plan, .record = record};
    }
    result.failed = !input.succeeds(copy) && record->gap != search_gap::not_repeatable;
    if (result.schedules++ == 0) first_digest = record->digest;
    if (result.failed) {
      result.plan.order = order_of(*record);
      return result;
    }
  }
  if (search.gap() != search_gap::none) result.gap = search.gap();
  return result;
}

}  // namespace

search_result search_program(std::uint64_t schedule_limit) {
  repeated_input input;
  std::fflush(nullptr);
  run_record* const record = record_shared_with_copies();

  // The first schedule runs again at the end, to show that the program was the same throughout.
  // That copy is made now, so that even its unset memory is like the first copy's.
  std::array<int, 2> signal{};
  require(pipe2(signal.data(), O_CLOEXEC) == 0, "the search cannot make a pipe");
  const repeated_input::forked repeat = input.fork_reader();
  const auto close_signal = [&] { std::ranges::for_each(signal, close); };
  char go = 0;
  if (repeat.process == 0) {
    become_silent_copy();
    while (read(signal[0], &go, 1) < 0) require(errno == EINTR, "the search cannot wait");
    close_signal();
    return {.is_copy = true, .record = record};
  }

  std::uint64_t first_digest = 0;
  search_result result = explore(schedule_limit, record, input, first_digest);
  if (result.is_copy) {
    close_signal();
    return result;
  }
  const bool is_complete = !result.failed && result.gap == search_gap::none;
  input.rewind();
  require(is_complete ? write(signal[1], &go, 1) == 1 : kill(repeat.process, SIGKILL) == 0,
          "the search cannot reach its copy");
  const bool repeats = input.succeeds(repeat) && record->digest == first_digest;
  if (is_complete && !repeats) result.gap = search_gap::not_repeatable;
  close_signal();
  input.read_here();
  return result;
}

std::string summary_of(const search_result& result) {
  const std::string ran = "the search ran " + counted(result.schedules, "schedule");
  if (result.failed) return ran + ", and the last one failed";
  if (result.gap == search_gap::none) {
    return ran + ", which cover every order of the synchronising accesses, and none failed";
  }
  return "inconclusive: " + ran + " and none failed, but " + explain(result.gap);
}

}  // namespace scanlab::emulator
