// The scanlab program: its commands, and the exit status that each kind of error gets.
#include <csignal>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"
#include "verify/files/interrupt.hpp"

namespace scanlab::cli {
namespace {

command program() {
  return {
      .name = "scanlab",
      .summary = "The scan family in three tiers, on a GPU or on an emulator of one",
      .subcommands = {run_command(), bench_command(), plot_command(), emulate_command(),
                      lab_command(), show_command(), doctor_command(), complete_command(program)}};
}

exit_status fail(exit_status status, const std::string& message) {
  report("scanlab: " + message);
  return status;
}

exit_status run_program(int argc, char* const* argv) {
  try {
    return parse_and_call(program(), argc, argv);
  } catch (const input_error& error) {
    return fail(exit_status::bad_input, error.what());
  } catch (const argument_error& error) {
    return fail(exit_status::bad_input, error.what());
  } catch (const std::invalid_argument& error) {  // From the emulator's options.
    return fail(exit_status::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(exit_status::cannot_run, "out of memory");
  } catch (const std::exception& error) {
    return fail(exit_status::cannot_run, error.what());
  }
}

}  // namespace
}  // namespace scanlab::cli

int main(int argc, char** argv) {
  scanlab::start_guarding_files();
  scanlab::clean_up_on_interrupt();
  // A reader that leaves early, as `head` does, is no error. Unlike ignoring the signal, a handler
  // is not passed on to the programs that `emulate` starts.
  std::signal(SIGPIPE, [](int /*signal*/) {});
  return static_cast<int>(scanlab::cli::run_program(argc, argv));
}
