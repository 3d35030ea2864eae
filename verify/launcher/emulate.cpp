#include "verify/launcher/emulate.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "verify/emulator/checkers/finding_rules.hpp"
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/host/verdict.hpp"
#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/files/work_folder.hpp"
#include "verify/launcher/compile.hpp"
#include "verify/launcher/process.hpp"
#include "verify/launcher/report_files.hpp"
#include "verify/launcher/seeds.hpp"
#include "verify/launcher/stoppable_run.hpp"
#include "verify/launcher/tally.hpp"

namespace scanlab::launcher {
namespace {

namespace fs = std::filesystem;
using emulator::exit_status;
using emulator::shell_word;
using emulator::verdict;

void tell(const std::string& text) { std::fprintf(stderr, "scanlab: %s\n", text.c_str()); }

/// A file here comes before one of the same name in PATH.
fs::path locate(const std::string& name) {
  const bool bare = name.find('/') == std::string::npos;
  if (access(name.c_str(), R_OK) != 0) {
    const std::string cause = std::strerror(errno);
    if (const auto found = bare && !is_source_name(name) ? find_in_path(name) : std::nullopt)
      return *found;
    throw input_error(escape(name) + ": " + cause);
  }
  if (!fs::is_regular_file(name) || !(is_source_name(name) || is_executable(name))) {
    throw input_error(escape(name) + " is neither a program nor a .cu file");
  }
  return bare ? fs::path(".") / name : fs::path(name);
}

/// What follows the emulator's own flags in the command that repeats this run.
std::string replay_arguments(const emulate_options& request) {
  std::string text;
  for (const auto& flag : request.compiler_flags) text += shell_word("--nvcc-flag=" + flag) + " ";
  text += shell_word(request.program);
  for (const auto& source : request.more_sources) text += " " + shell_word(source);
  if (!request.arguments.empty()) text += " --";
  for (const auto& argument : request.arguments) text += " " + shell_word(argument);
  return text;
}

int final_status(const emulate_options& request, const stoppable_end& stop,
                 const std::string& verdicts) {
  const process_end& ending = stop.end;
  const auto heard = [&](verdict news) {
    return verdicts.find(static_cast<char>(news)) != std::string::npos;
  };
  if (stop.stopped_by != 0) {
    tell(std::string("stopped by ") + (stop.stopped_by == SIGINT ? "SIGINT" : "SIGTERM") +
         (heard(verdict::launched) ? ". The reports cover what ran until then"
                                   : ", before any kernel ran"));
    return heard(verdict::fault) ? static_cast<int>(exit_status::fault_found)
                                 : signal_status_base + stop.stopped_by;
  }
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
  if (request.requires_launch && !heard(verdict::launched)) {
    tell("no kernel ran on the emulator, and --require-launch asks for one");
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

/// For a `scanlab emulate` that has started this one, through a test.
void pass_outwards(const char* variable, const std::string& news) {
  if (const char* path = std::getenv(variable)) emulator::write_file(path, "a", news);
}

/// Runs the compiled program once. `files` is null if the run is not shown.
int run_with_seed(const emulate_options& request, const emulator::finding_rules& rules,
                  const fs::path& program, std::uint64_t seed, report_files* files) {
  const scratch_file verdicts;
  const scratch_file details;
  emulator::options chosen = request.emulator;
  emulator::project_options project = request.project;
  chosen.seed = seed;
  if (files != nullptr) {
    files->redirect(chosen, project);
  } else {
    chosen.json = project.sarif = project.coverage = "";
  }
  const std::string verdict_path = verdicts.path();
  const std::string tally_path = details.path();
  const stoppable_end stop = run_stoppable(
      program, request.arguments,
      [&] {
        emulator::preload_in_children(chosen);
        emulator::export_project_options(project);
        setenv(emulator::verdict_variable, verdict_path.c_str(), 1);
        setenv(emulator::tally_variable, tally_path.c_str(), 1);
        setenv(emulator::command_variable, replay_arguments(request).c_str(), 1);
      },
      [&] { return tally(details.text(), 0).emulated(); });
  const std::string heard = verdicts.text();
  if (files == nullptr) return final_status(request, stop, heard);

  const tally all(details.text(), stop.process);
  const bool is_whole = stop.stopped_by == 0 && !all.has_stops();
  for (const std::string& line : all.summary(chosen.checks, is_whole)) tell(line);
  for (const emulator::suppression& rule : rules.suppressions) {
    if (is_whole && chosen.checks && !all.has_used(rule.origin))
      tell("note: " + escape(rule.origin) + ": this suppression matched no finding");
  }
  if (stop.has_left_jobs) {
    tell(
        "note: the program left a process running that has not used CUDA. The verdict does not "
        "cover what that does later; if it will run kernels, make the program wait for it");
  }
  const int status = final_status(request, stop, heard);
  const bool is_cut_short = stop.stopped_by != 0 ||
                            status == static_cast<int>(exit_status::cannot_run) ||
                            heard.find(static_cast<char>(verdict::bad_input)) != std::string::npos;
  if (const auto remark = files->commit(is_cut_short)) tell(*remark);
  if (std::getenv(emulator::tally_variable) != nullptr) {
    pass_outwards(emulator::verdict_variable, heard);
    pass_outwards(emulator::tally_variable, details.text());
  }
  return status;
}

/// A bad line is refused before the compiler starts, and not by each process.
emulator::finding_rules read_project_rules(const emulator::project_options& project) {
  std::vector<std::string> files;
  for (const std::string& file : project.suppress) {
    if (file.empty()) throw input_error("--suppress: expected the name of a file, not ''");
    guard_input(file);
    files.push_back(fs::absolute(file));  // As the processes will name it.
  }
  try {
    return emulator::read_rules(files, project.fail_on);
  } catch (const std::invalid_argument& error) {
    throw input_error(error.what());
  }
}

/// Says what came of several seeds, of which the last ended with `status`. Returns the exit status.
int sum_up_seeds(const emulate_options& request, const chosen_seed& last, int status) {
  const std::string seed = std::to_string(last.seed);
  if (status == signal_status_base + SIGINT || status == signal_status_base + SIGTERM) {
    tell("that was with seed " + seed);
  } else if (status != 0) {
    emulator::options replay = request.emulator;
    replay.seed = last.seed;
    tell("seed " + seed + " is the first that fails. To repeat it: scanlab emulate " +
         emulator::replay_flags(replay) + " " + verdict_flags(request.project) +
         replay_arguments(request));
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
  if (!is_source_name(program) && !request.compiler_flags.empty()) {
    throw input_error("--nvcc-flag needs a .cu file, and " + escape(request.program) + " is none");
  }
  report_files files(request);
  const emulator::finding_rules rules = read_project_rules(request.project);
  guard_input(without_dots(program));
  for (const std::string& argument : request.arguments) {  // Any may name a file that it reads.
    guard_input(argument);
    if (argument.starts_with('-')) guard_input(argument.substr(argument.find('=') + 1));
  }
  std::optional<work_folder> workshop;
  if (is_source_name(program)) {
    require_narrow_text(request.program);
    compile_job job{.source = program,
                    .output = workshop.emplace().path() / "program",
                    .architecture = static_cast<unsigned>(request.emulator.arch),
                    .flags = request.compiler_flags};
    for (const std::string& source : request.more_sources) {
      job.more_sources.push_back(locate(source));
      require_narrow_text(source);
    }
    compile_with_cache(job);
    program = job.output;
  }

  const chosen_seed shown = choose_seed(request.emulator.seed, request.seeds, [&](auto seed) {
    return run_with_seed(request, rules, program, seed, nullptr);
  });
  const int status = run_with_seed(request, rules, program, shown.seed, &files);
  return request.seeds > 1 ? sum_up_seeds(request, shown, status) : status;
}

}  // namespace

bool is_source_name(const std::string& name) {
  const std::string extension = fs::path(name).extension();
  return std::ranges::any_of(std::array{".cu", ".cpp", ".cc", ".cxx", ".c"},
                             [&](const char* known) { return extension == known; });
}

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
