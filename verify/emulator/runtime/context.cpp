#include "verify/emulator/runtime/context.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/runtime/exhaustive.hpp"

namespace scanlab::emulator::runtime {
namespace {

std::atomic<bool> context_exists = false;

options initial_options() {
  try {
    return options_from_environment();
  } catch (const std::invalid_argument& error) {
    quit(exit_status::bad_input, error.what());
  }
}

/// For a program that something else started on the emulator, as CTest does.
std::string own_command() {
  std::ifstream words("/proc/self/cmdline");
  std::string word;
  std::getline(words, word, '\0');  // The program's name.
  std::string arguments;
  while (std::getline(words, word, '\0')) arguments += " " + shell_word(word);
  return shell_word(program_invocation_name) + (arguments.empty() ? "" : " --" + arguments);
}

std::string replay_command(const options& chosen) {
  const char* command = std::getenv(command_variable);
  return "scanlab emulate " + replay_flags(chosen) + " " +
         (command != nullptr ? command : own_command());
}

void finish_at_exit(int status, void* /*unused*/) {
  if (!context_exists) return;
  context& state = the_context();
  const std::scoped_lock lock(state.mutex);
  if (state.launching_process != getpid()) return;
  const bool passes = static_cast<unsigned char>(status) == 0;  // As its parent will see it.
  if (passes && state.failed_in_search && state.checkers.fault_count() == 0) {
    state.stop(exit_status::cannot_run, failure_not_repeated);
  }
  if (state.report.finish(true)) quit(exit_status::fault_found, "");
}

/// Registered before anything of the program's, so it runs last and skips none of its clean-up.
[[gnu::constructor]] void register_exit_handler() { on_exit(finish_at_exit, nullptr); }

cudaError_t run_body(context& state, const call_body& body, const char* name) {
  const auto fail = [&](cudaError_t code, const std::string& cause) {
    if (!cause.empty()) {
      state.report.note(std::string(name) + " returns " + cudaGetErrorName(code) + ": " + cause);
    }
    return code;
  };
  try {
    body(state);
    return cudaSuccess;
  } catch (const cuda_error& error) {
    return fail(error.code, error.what());
  } catch (const invalid_address& error) {
    return fail(cudaErrorInvalidValue, error.what());
  } catch (const invalid_launch& error) {
    return fail(cudaErrorInvalidValue, error.what());
  } catch (const bad_module& error) {
    state.stop(exit_status::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    state.stop(exit_status::cannot_run, "the emulator ran out of memory");
  } catch (const std::exception& error) {
    state.stop(exit_status::cannot_run, error.what());
  }
}

}  // namespace

context::context() : chosen(initial_options()), checkers(gpu, {}) {
  gpu.set_printer([this](std::string_view text) { report.kernel_printed(text); });
  search_outcome outcome = search_if_asked(gpu, chosen);
  searched = std::move(outcome.schedule);
  failed_in_search = outcome.failed;
  launching_process = getpid();  // A search forks.
  apply_options();
  context_exists = true;
}

void context::apply_options() {
  machine_options& machine = gpu.options();
  machine.seed = chosen.seed;
  machine.schedule = schedule_named(chosen.schedule).value_or(schedule_kind::rising);
  machine.architecture = chosen.arch;
  machine.step_limit = chosen.step_limit;

  check_settings settings;
  settings.checks = chosen.checks;
  settings.counters = chosen.counters;
  settings.strict_volatile = chosen.strict_volatile;
  settings.stale_reads = chosen.stale_reads && !searched;
  settings.replay = replay.empty() ? replay_command(chosen) : replay;
  checkers.configure(settings);
}

void context::stop(exit_status status, const std::string& message) {
  // A fault that was found stands, whatever happened after it.
  quit(report.finish(false) ? exit_status::fault_found : status, message);
}

context& the_context() {
  static auto* const state = new context;
  return *state;
}

cudaError_t host_call(const call_body& body, const char* name) {
  context& state = the_context();
  const std::scoped_lock lock(state.mutex);
  const cudaError_t code = run_body(state, body, name);
  state.report.update();
  if (code != cudaSuccess) last_error() = code;
  return code;
}

cudaError_t device_call(const call_body& body, const char* name) {
  return host_call(
      [&](context& state) {
        require(state.device.fault == cudaSuccess, state.device.fault);
        body(state);
      },
      name);
}

}  // namespace scanlab::emulator::runtime
