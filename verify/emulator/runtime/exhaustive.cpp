#include "verify/emulator/runtime/exhaustive.hpp"

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <system_error>
#include <utility>

#include "verify/emulator/runtime/reporter.hpp"
#include "verify/emulator/search/program_search.hpp"
#include "verify/emulator/trace/tracing.hpp"

namespace scanlab::emulator::runtime {
namespace {

search_result search_or_quit(const options& chosen) {
  try {
    return search_program(chosen.search_limit);
  } catch (const std::system_error& error) {
    quit(exit_status::cannot_run, error.what());
  }
}

}  // namespace

search_outcome search_if_asked(machine& gpu, options& chosen, project_options& project) {
  if (chosen.schedule != exhaustive_schedule) {
    if (!chosen.order.empty()) quit(exit_status::bad_input, "--order needs --schedule exhaustive");
    return {};
  }
  if (!chosen.order.empty()) {
    static auto* const record = new run_record;
    return {std::make_unique<planned_schedule>(gpu, run_plan{.order = chosen.order}, *record)};
  }

  const search_result result = search_or_quit(chosen);
  if (result.is_copy) {
    // Only the original reports.
    unsetenv(verdict_variable);
    unsetenv(tally_variable);
    chosen.json.clear();
    project.sarif.clear();
    project.coverage.clear();
    trace::stop_tracing();
  } else if (result.failed) {
    chosen.order = result.plan.order;
    announce(verdict::failed_in_search);
    std::fprintf(stderr, "scanlab: %s. Here it is again (%s)\n", summary_of(result).c_str(),
                 replay_flags(chosen).c_str());
  } else if (result.gap == search_gap::none) {
    std::fprintf(stderr, "scanlab: %s\n", summary_of(result).c_str());
  } else {
    quit(exit_status::cannot_run, summary_of(result));
  }
  return {std::make_unique<planned_schedule>(gpu, result.plan, *result.record), result.failed};
}

stale_hooks stale_hooks_for(planned_schedule* searched) {
  stale_hooks hooks{.kept_old_value = [] {
    static bool is_told = false;
    if (!std::exchange(is_told, true)) announce(verdict::old_value);
  }};
  if (searched != nullptr) {
    hooks.takes_old_value = std::bind_front(&planned_schedule::takes_old_value, searched);
  }
  return hooks;
}

}  // namespace scanlab::emulator::runtime
