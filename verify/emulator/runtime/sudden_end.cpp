#include "verify/emulator/runtime/sudden_end.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

std::atomic<pid_t> watched_process = 0;
std::atomic<int> interrupting_signal = 0;

/// The signal may have come while a lock of the C library was taken.
void limit_the_wait() {
  constexpr unsigned most_seconds = 60;
  alarm(most_seconds);
}

void on_crash(int signal) {
  limit_the_wait();
  check_before_dying();
  raise(signal);
}

[[noreturn]] void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only_this;
  sigemptyset(&only_this);
  sigaddset(&only_this, signal);
  pthread_sigmask(SIG_UNBLOCK, &only_this, nullptr);
  raise(signal);
  constexpr int signal_status_base = 128;
  _exit(signal_status_base + signal);  // A container's first process survives its own signal.
}

/// A thread that is in the emulator sees the signal at its next pulse, or when its call ends.
void on_interrupt(int signal) {
  if (watched_process != getpid()) die_of(signal);
  if (interrupting_signal.exchange(signal) != 0) return;
  limit_the_wait();
  if (!host_watch::is_in_the_emulator()) between_calls([](context&) { end_if_interrupted(); });
}

void take_over(int signal, void (*handler)(int), int flags) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void check_before_dying() {
  if (watched_process != getpid() || host_watch::is_in_the_emulator()) return;
  between_calls([](context& state) {
    state.work.finish_kernels();
    state.report.save_before_dying();
  });
}

void watch_for_signals() {
  if (watched_process.exchange(getpid()) != 0) return;
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL})
    take_over(signal, on_crash, static_cast<int>(SA_RESETHAND | SA_NODEFER));
  for (const int signal : {SIGINT, SIGTERM}) take_over(signal, on_interrupt, SA_RESTART);
}

bool is_interrupted() { return interrupting_signal.load(std::memory_order_relaxed) != 0; }

void end_if_interrupted() {
  if (!is_interrupted()) return;
  const host_watch::own_accesses own;
  context& state = the_context();
  state.mutex.lock();
  state.report.finish(run_end::interrupted);
  die_of(interrupting_signal);
}

}  // namespace scanlab::emulator::runtime
