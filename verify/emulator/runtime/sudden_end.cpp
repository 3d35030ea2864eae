#include "verify/emulator/runtime/sudden_end.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

std::atomic<pid_t> watched_process = 0;

void on_crash(int signal) {
  // The crash may have left a lock of the C library taken.
  constexpr unsigned most_seconds = 60;
  alarm(most_seconds);
  check_before_dying();
  raise(signal);
}

}  // namespace

void check_before_dying() {
  if (watched_process != getpid() || host_watch::is_in_the_emulator()) return;
  between_calls([](context& state) { state.work.finish_kernels(); });
}

void watch_for_crashes() {
  if (watched_process.exchange(getpid()) != 0) return;
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_crash;
    action.sa_flags = SA_RESETHAND | SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace scanlab::emulator::runtime
