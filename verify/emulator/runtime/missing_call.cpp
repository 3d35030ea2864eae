#include "verify/emulator/runtime/missing_call.hpp"

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {

void refuse_to_go_on(const std::string& message) {
  context& state = the_context();
  const host_watch::own_accesses own;
  const std::scoped_lock lock(state.mutex);
  host_call([](context& all) { all.work.run_what_can_run(); });  // Its faults still count.
  state.stop(exit_status::cannot_run, message);
}

void missing_call(const char* name) {
  const std::scoped_lock lock(the_context().mutex);
  const source_place place = users_line(call_stack::here());
  const std::string line = place.file.empty() ? "" : place.file + ':' + std::to_string(place.line);
  refuse_to_go_on("the emulator does not support the runtime call " + std::string(name) +
                  (line.empty() ? " (compile with -g to see its line)" : ", at " + line));
}

}  // namespace scanlab::emulator::runtime
