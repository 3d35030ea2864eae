#include "verify/launcher/emulate.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/host/verdict.hpp"
#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/files/work_folder.hpp"
#include "verify/launcher/compile.hpp"
#include "verify/launcher/process.hpp"
#include "verify/launcher/seeds.hpp"

namespace scanlab::launcher {
namespace {

namespace fs = std::filesystem;
using emulator::exit_status;
using emulator::shell_word;
using emulator::verdict;

void tell(const std::string& text) { std::fprintf(stderr, "scanlab: %s\n", text.c_str()); }

bool is_source(const fs::path& file) { return file.extension() == ".cu"; }

/// A file here comes before one of the same name in PATH.
fs::path locate(const std::string& name) {
  const bool bare = name.find('/') == std::string::npos;
  if (access(name.c_str(), R_OK) != 0) {
    const std::string cause = std::strerror(errno);
    if (const auto found = bare && !is_source(name) ? find_in_path(name) : std::nullopt)
      return *found;
    throw input_error(escape(name) + ": " + cause);
  }
  if (!fs::is_regular_file(name) || !(is_source(name) || is_executable(name))) {
    throw input_error(escape(name) + " is neither a program nor a .cu file");
  }
  return bare ? fs::path(".") / name : fs::path(name);
}

/// What follows the emulator's own flags in the command that repeats this run.
std::string replay_arguments(const emulate_options& request) {
  std::string text;
  for (const auto& flag : request.compiler_flags) text += shell_word("--nvcc-flag=" + flag) + " ";
  text += shell_word(request.program);
  if (!request.arguments.empty()) text += " --";
  for (const auto& argument : request.arguments) text += " " + shell_word(argument);
  return text;
}

int final_status(const process_end& ending, const std::string& verdicts) {
  const auto heard = [&](verdict news) {
    return verdicts.find(static_cast<char>(news)) != std::string::npos;
  };
  if (ending.signal != 0 && ending.signal != SIGPIPE) {
    tell(std::string("the program ended with a signal: ") + strsignal(ending.signal));
    if (ending.signal == SIGSEGV)
      tell("one cause is host code that uses a pointer from cudaMalloc");
  }
  if (heard(verdict::fault)) return static_cast<int>(exit_status::fault_found);
  if (heard(verdict::bad_input)) return static_cast<int>(exit_status::bad_input);
  if (heard(verdict::cannot_run)) return static_cast<int>(exit_status::cannot_run);
  if (ending.status != 0 && heard(verdict::memory_limit)) {
    tell("the program failed after it asked for more memory than the emulator has");
    return static_cast<int>(exit_status::cannot_run);
  }
  if (ending.status == 0 && heard(verdict::failed_in_search)) {  // It skipped its exit handlers.
    tell(emulator::failure_not_repeated);
    return static_cast<int>(exit_status::cannot_run);
  }
  if (ending.status == 0 && !heard(verdict::launched)) {
    tell("note: no kernel ran on the emulator, so none was checked");
  }
  if (ending.status != 0 && heard(verdict::old_value)) {
    tell(
        "note: the emulator gave a load the value from before a store, as a GPU may where no fence "
        "orders them. If the program passes with --no-stale-reads, it lacks such a fence");
  }
  return ending.status;
}

/// Runs the compiled program once. `json` is null unless a file is wanted.
int run_with_seed(const emulate_options& request, const fs::path& program, std::uint64_t seed,
                  output_file* json) {
  const scratch_file verdicts;
  const scratch_file report;
  emulator::options chosen = request.emulator;
  chosen.seed = seed;
  chosen.json = json != nullptr ? report.path() : "";
  const std::string verdict_path = verdicts.path();
  const process_end ending = run_process(program, request.arguments, [&] {
    emulator::preload_in_children(chosen);
    setenv(emulator::verdict_variable, verdict_path.c_str(), 1);
    setenv(emulator::command_variable, replay_arguments(request).c_str(), 1);
  });

  if (json != nullptr) {
    const std::string written = report.text();
    json->write(written.empty() ? emulator::to_json({}, {}) : written);
    json->commit();
  }
  return final_status(ending, verdicts.text());
}

/// Says what came of several seeds, of which the last ended with `status`. Returns the exit status.
int sum_up_seeds(const emulate_options& request, const chosen_seed& last, int status) {
  const std::string seed = std::to_string(last.seed);
  if (status != 0) {
    emulator::options replay = request.emulator;
    replay.seed = last.seed;
    tell("seed " + seed + " is the first that fails. To repeat it: scanlab emulate " +
         emulator::replay_flags(replay) + " " + replay_arguments(request));
  } else if (last.has_failed) {
    tell("inconclusive: the program failed with seed " + seed +
         ", but passed when that ran again. It depends on more than the seed: perhaps the time, a "
         "file, or where its output goes");
    return static_cast<int>(exit_status::cannot_run);
  } else {
    tell("seeds " + std::to_string(request.emulator.seed) + " to " + seed +
         " all pass; the output is that of the last");
  }
  return status;
}

int run(const emulate_options& request) {
  if (request.seeds == 0) throw input_error("--seeds: expected at least 1, not '0'");
  if (request.seeds > 1 && request.emulator.schedule == emulator::exhaustive_schedule) {
    throw input_error("--seeds does not go with --schedule exhaustive, which uses no seed");
  }
  emulator::find_emulator_library();  // Its absence is no fault of the user's program.
  fs::path program = locate(request.program);
  if (!is_source(program) && !request.compiler_flags.empty()) {
    throw input_error("--nvcc-flag needs a .cu file, and " + escape(request.program) + " is none");
  }
  std::optional<output_file> json;
  if (!request.emulator.json.empty()) json.emplace(request.emulator.json);
  guard_input(without_dots(program));
  for (const std::string& argument : request.arguments) {  // Any may name a file that it reads.
    guard_input(argument);
    if (argument.starts_with('-')) guard_input(argument.substr(argument.find('=') + 1));
  }
  std::optional<work_folder> workshop;
  if (is_source(program)) {
    require_narrow_text(request.program);
    const compile_job job{.source = program,
                          .output = workshop.emplace().path() / "program",
                          .architecture = static_cast<unsigned>(request.emulator.arch),
                          .flags = request.compiler_flags};
    compile_with_cache(job);
    program = job.output;
  }

  const chosen_seed shown = choose_seed(request.emulator.seed, request.seeds, [&](auto seed) {
    return run_with_seed(request, program, seed, nullptr);
  });
  const int status = run_with_seed(request, program, shown.seed, json ? &*json : nullptr);
  return request.seeds > 1 ? sum_up_seeds(request, shown, status) : status;
}

}  // namespace

int emulate(const emulate_options& request) {
  try {
    return run(request);
  } catch (const input_error& error) {
    tell(error.what());
    return static_cast<int>(exit_status::bad_input);
  } catch (const std::exception& error) {
    tell(error.what());
    return static_cast<int>(exit_status::cannot_run);
  }
}

}  // namespace scanlab::launcher
