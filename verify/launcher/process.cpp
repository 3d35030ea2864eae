#include "verify/launcher/process.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sstream>
#include <system_error>

#include "verify/emulator/host/system.hpp"
#include "verify/files/error.hpp"
#include "verify/files/interrupt.hpp"
#include "verify/files/work_folder.hpp"

namespace scanlab::launcher {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* action) {
  throw std::system_error(errno, std::generic_category(), action);
}

/// The child's side. It returns only to say why the program did not start.
std::string become(const fs::path& program, const std::vector<std::string>& arguments,
                   const std::function<void()>& prepare) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  std::vector<char*> argv{const_cast<char*>(program.c_str())};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  try {
    if (prepare) prepare();
  } catch (const std::exception& error) {
    return error.what();
  }
  execv(program.c_str(), argv.data());
  return std::strerror(errno);
}

pid_t fork_child() {
  const interrupt_delay delay;
  const pid_t child = fork();
  if (child < 0) fail("cannot start a process");
  kill_on_interrupt(child);
  return child;
}

/// Whatever is left of the child's own session, if it made one, ends with it.
int wait_for(pid_t child) {
  // Until it is reaped, its number can go to no other process.
  for (siginfo_t ended{}; waitid(P_PID, child, &ended, WEXITED | WNOWAIT) < 0;) {
    if (errno != EINTR) fail("cannot wait for a process");
  }
  if (getsid(child) == child) kill(-child, SIGKILL);
  kill_on_interrupt(0);
  int ending = 0;
  waitpid(child, &ending, 0);
  return ending;
}

}  // namespace

process_end run_process(const fs::path& program, const std::vector<std::string>& arguments,
                        const std::function<void()>& prepare,
                        const std::function<void(pid_t)>& meanwhile) {
  const scratch_file failure;
  std::fflush(nullptr);
  const pid_t child = fork_child();
  if (child == 0) {
    dprintf(failure.descriptor(), "%s", become(program, arguments, prepare).c_str());
    _exit(EXIT_FAILURE);
  }
  if (meanwhile) meanwhile(child);
  const int ending = wait_for(child);
  if (const std::string cause = failure.text(); !cause.empty()) {
    throw input_error("cannot run " + escape(program.string()) + ": " + cause);
  }
  if (WIFSIGNALED(ending)) return {signal_status_base + WTERMSIG(ending), WTERMSIG(ending)};
  return {WEXITSTATUS(ending)};
}

process_end run_tool(const fs::path& tool, const std::vector<std::string>& arguments,
                     const std::function<void()>& prepare) {
  const work_folder temporaries;
  return run_process(tool, arguments, [&] {
    // The labs' runner has no handler. Its tools stay in its group, which the grader kills.
    if (cleans_up_on_interrupt()) setsid();
    setenv("TMPDIR", temporaries.path().c_str(), 1);
    prepare();
  });
}

tool_output ask_tool(const fs::path& tool, const std::vector<std::string>& arguments) {
  const scratch_file output;
  const scratch_file errors;
  const process_end ending = run_tool(tool, arguments, [&] {
    dup2(output.descriptor(), STDOUT_FILENO);
    dup2(errors.descriptor(), STDERR_FILENO);
  });
  return {ending.status, output.text(), errors.text()};
}

bool is_executable(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_in_path(const std::string& name) {
  std::istringstream folders(emulator::environment_value("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::path candidate = fs::path(folder) / name; is_executable(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

scratch_file::scratch_file() : descriptor_(memfd_create("scanlab", MFD_CLOEXEC)) {
  if (descriptor_ < 0) fail("cannot make a scratch file");
}

scratch_file::~scratch_file() { close(descriptor_); }

std::string scratch_file::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_);
}

std::string scratch_file::text() const { return emulator::contents_of(path()).value_or(""); }

}  // namespace scanlab::launcher
