// Writes the record of a crash, which verify/grader/crash.hpp describes.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

#include "verify/emulator/host/system.hpp"
#include "verify/grader/crash.hpp"
#include "verify/grader/runner/runner.hpp"

namespace scanlab::grader {
namespace {

// The heap may be damaged by the time of a crash, so nothing here allocates then.
int crash_file = -1;
const char* students_library = "";

Dl_info object_at(const void* address) {
  Dl_info object{.dli_fname = ""};
  dladdr(address, &object);
  return object;
}

bool is_system_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(std::array{"libc.so", "libm.so", "libstdc++.so", "libgcc_s.so"},
                             [&](const char* start) { return name.starts_with(start); });
}

/// Whether a crash inside this CUDA call can only come from a bad pointer that it was given, as
/// with `cudaMalloc((void**)pointer, size)`. Other calls may be running kernels on the emulator.
bool has_bad_pointer(std::string_view call, bool is_in_system_library) {
  return call.starts_with("cudaMalloc") || call.starts_with("cudaHostAlloc") ||
         call.starts_with("cudaGet") || call.find("Create") != call.npos ||
         (call.starts_with("cudaMemcpy") && is_in_system_library);
}

void on_crash(int signal) {
  record_crash(signal);
  raise(signal);
}

}  // namespace

bool record_crash(int signal) {
  constexpr int most_frames = 256;
  std::array<void*, most_frames> all{};
  std::span<void*> frames(all.data(), backtrace(all.data(), most_frames));
  const auto is_students = [](void* frame) {
    return std::string_view(object_at(frame).dli_fname) == students_library;
  };
  const auto is_systems = [](void* frame) { return is_system_library(object_at(frame).dli_fname); };
  // The first frames are our handler's, and then comes the one that called it.
  frames = {std::min(std::ranges::find_if(frames, is_systems), frames.end() - 1) + 1, frames.end()};

  const auto own = std::ranges::find_if(frames, is_students);
  bool blames_student = own != frames.end();
  if (blames_student && !std::all_of(frames.begin(), own, is_systems)) {
    const char* call = object_at(*(own - 1)).dli_sname;
    blames_student =
        signal == SIGSEGV && call != nullptr && has_bad_pointer(call, is_systems(frames.front()));
  }
  const auto put = [](const char* format, auto value) {
    std::array<char, 32> text{};
    const int length = std::snprintf(text.data(), text.size(), format, value);
    std::ignore = write(crash_file, text.data(), length);
  };
  put("%c", blames_student ? students_crash : our_crash);
  for (void*& frame : frames) {
    // A caller's address is that of the instruction after the call, which may be on another line.
    const bool is_exact = signal != 0 && &frame == frames.data();
    const auto* start = static_cast<char*>(object_at(frame).dli_fbase);
    if (is_students(frame)) put(" %td", static_cast<char*>(frame) - start - (is_exact ? 0 : 1));
  }
  return blames_student;
}

void watch_for_crashes(const std::string& library) {
  students_library = library.c_str();
  crash_file = open(emulator::environment_value(crash_variable).c_str(), O_WRONLY | O_CLOEXEC);
  void* frame = nullptr;
  backtrace(&frame, 1);  // The first call loads a library.

  // A stack of its own, since the crash may be an endless recursion.
  static std::array<char, std::size_t{256} << 10U> room;
  const stack_t stack{.ss_sp = room.data(), .ss_flags = 0, .ss_size = room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
}

}  // namespace scanlab::grader
