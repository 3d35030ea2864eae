#include "verify/emulator/runtime/missing_call.hpp"

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {

void missing_call(const char* name) {
  context& state = the_context();
  const std::scoped_lock lock(state.mutex);
  const source_place place = users_line(call_stack::here());
  const std::string line = place.file.empty() ? "" : place.file + ':' + std::to_string(place.line);
  host_call([](context& all) { all.work.run_what_can_run(); });  // Its faults still count.
  state.stop(exit_status::cannot_run,
             "the emulator does not support the runtime call " + std::string(name) +
                 (line.empty() ? " (compile with -g to see its line)" : ", at " + line));
}

}  // namespace scanlab::emulator::runtime
