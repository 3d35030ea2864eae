#include "verify/launcher/stoppable_run.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <map>
#include <set>
#include <sstream>
#include <thread>
#include <utility>

#include "verify/emulator/host/system.hpp"

namespace scanlab::launcher {
namespace {

using namespace std::chrono_literals;

constexpr auto time_to_report = 5s;
// How long a process that outlives the program has for its first use of CUDA.
constexpr auto time_for_a_job = 5s;
constexpr auto time_for_a_daemon = 300ms;

/// The living processes below this one, but for those in `spared` and below them.
std::set<pid_t> descendants(const std::set<pid_t>& spared) {
  std::multimap<pid_t, pid_t> children;
  std::error_code ignored;
  for (const std::filesystem::path& folder :
       std::filesystem::directory_iterator("/proc", ignored)) {
    pid_t process = 0;
    if (!(std::istringstream(folder.filename()) >> process)) continue;
    // "7 (name) S 1 ...": the state and the parent follow the name, which may hold anything.
    const std::string facts = emulator::contents_of(folder / "stat").value_or("");
    std::istringstream after_name(facts.substr(facts.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (after_name >> state >> parent && state != 'Z' && !spared.contains(process))
      children.emplace(parent, process);
  }
  std::set<pid_t> found;
  for (std::vector waiting{getpid()}; !waiting.empty();) {
    const auto [first, last] = children.equal_range(waiting.back());
    waiting.pop_back();
    for (auto child = first; child != last; ++child) {
      if (found.insert(child->second).second) waiting.push_back(child->second);
    }
  }
  return found;
}

bool has_children() {
  siginfo_t any{};
  return waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// While it lives, the signals wait for `await`, and the program's orphans become our children.
class supervision {
 public:
  supervision() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGCHLD);
    for (const int signal : {SIGINT, SIGTERM}) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&signals_, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals_, &before_);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }
  supervision(const supervision&) = delete;
  supervision& operator=(const supervision&) = delete;
  ~supervision() {
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    unblock();
  }

  void unblock() const { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// Returns when the child has ended, or with the signal that stopped it.
  int await(pid_t child) {
    for (bool has_ended = false; !has_ended;) {
      has_ended = is_over(child);
      if (const int signal = pause(/*waits=*/!has_ended)) return signal;
    }
    return 0;
  }

  /// Waits for what the program has left running, since that may still find a fault.
  void await_the_rest(const std::function<std::set<pid_t>()>& emulated, stoppable_end& result) {
    bool has_told = false;
    for (auto last_use = std::chrono::steady_clock::now(); result.stopped_by == 0;) {
      const std::set<pid_t> left = descendants(spared_);
      if (left.empty()) return;
      const auto now = std::chrono::steady_clock::now();
      if (std::ranges::any_of(emulated(), [&](pid_t one) { return left.contains(one); })) {
        last_use = now;
        if (!std::exchange(has_told, true))
          std::fputs("scanlab: the program has ended; waiting for its processes that use CUDA\n",
                     stderr);
      }
      // A daemon has a session of its own.
      const bool has_jobs =
          std::ranges::any_of(left, [](pid_t one) { return getsid(one) == getsid(0); });
      if (now - last_use > (has_jobs ? time_for_a_job : time_for_a_daemon)) {
        result.has_left_jobs = has_jobs;
        return;
      }
      result.stopped_by = pause(/*waits=*/true);
    }
  }

 private:
  /// Returns the signal that has stopped the run meanwhile, or 0.
  int pause(bool waits) {
    // Another thread may take SIGCHLD, so this does not wait for ever.
    const timespec patience{.tv_nsec = waits ? 100'000'000 : 0};
    siginfo_t about{};
    const int signal = sigtimedwait(&signals_, &about, &patience);
    if (signal != SIGINT && signal != SIGTERM) return 0;
    stop_all(signal, /*by_terminal=*/about.si_code == SI_KERNEL);
    return signal;
  }

  /// It also buries the orphans that have ended.
  static bool is_over(pid_t child) {
    for (;;) {
      siginfo_t ended{};
      if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
      if (ended.si_pid == 0 || ended.si_pid == child) return ended.si_pid == child;
      waitpid(ended.si_pid, nullptr, 0);
    }
  }

  void stop_all(int signal, bool by_terminal) {
    for (const pid_t process : descendants(spared_)) {
      // Ctrl-C has reached our whole group already.
      if (!by_terminal || getpgid(process) != getpgrp()) kill(process, signal);
    }
    const auto deadline = std::chrono::steady_clock::now() + time_to_report;
    while (!descendants(spared_).empty() && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(20ms);
    for (const pid_t process : descendants(spared_)) kill(process, SIGKILL);
    // `timeout` sends its signal twice, and the second must not cost the reports.
    for (const timespec now{}; sigtimedwait(&signals_, nullptr, &now) > 0;) {
    }
  }

  sigset_t signals_{};
  sigset_t before_{};
  /// Children from before the program, such as the `tee` of a shell's `2> >(tee log)`.
  std::set<pid_t> spared_ = has_children() ? descendants({}) : std::set<pid_t>{};
};

}  // namespace

stoppable_end run_stoppable(const std::filesystem::path& program,
                            const std::vector<std::string>& arguments,
                            const std::function<void()>& prepare,
                            const std::function<std::set<pid_t>()>& emulated) {
  supervision watch;
  stoppable_end result;
  result.end = run_process(
      program, arguments,
      [&] {
        watch.unblock();
        prepare();
      },
      [&](pid_t child) {
        result.stopped_by = watch.await(result.process = child);
        watch.await_the_rest(emulated, result);
      });
  return result;
}

}  // namespace scanlab::launcher
