#include "verify/emulator/trace/tracing.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/trace/recorder.hpp"
#include "verify/emulator/trace/timeline.hpp"
#include "verify/emulator/trace/variables.hpp"

namespace scanlab::emulator::trace {
namespace {

/// Each line of a recording is drawn, so this bounds the browser's work as well as the page's size.
constexpr std::size_t recording_bytes = 250'000;
/// A brief recording's launches mostly repeat each other, and its page holds each only once.
constexpr std::size_t brief_recording_bytes = 8'000'000;
/// So much more is set aside for faults. Past that, a recording takes nothing.
constexpr std::size_t fault_bytes = 750'000;

bool is_brief() { return std::getenv(brief_variable) != nullptr; }

std::size_t recording_limit() { return is_brief() ? brief_recording_bytes : recording_bytes; }

/// How far the variable's file is below `limit` bytes.
std::size_t room_in(const char* variable, std::size_t limit) {
  const char* path = std::getenv(variable);
  struct stat status{};
  if (path == nullptr || stat(path, &status) != 0) return 0;
  return limit - std::min<std::size_t>(limit, status.st_size);
}

void append(const char* variable, std::string_view text) {
  const char* path = std::getenv(variable);
  std::FILE* file = path == nullptr ? nullptr : std::fopen(path, "a");
  if (file == nullptr) return;
  std::fwrite(text.data(), 1, text.size(), file);
  std::fclose(file);
}

/// An empty `launch` is one that found no room. A mark stands for each run of those.
void append_launch(const std::string& launch) {
  static bool is_in_gap = false;
  if (!launch.empty() || !is_in_gap)
    append(recording_variable, launch.empty() ? gap_json() : launch);
  is_in_gap = launch.empty();
}

}  // namespace

traced_launch::traced_launch(const checker_suite& checkers) {
  if (room_in(recording_variable, recording_limit() + fault_bytes) > 0) {
    recorder_ = std::make_unique<recorder>(checkers, room_in(recording_variable, recording_limit()),
                                           is_brief());
  }
  if (const std::size_t room = room_in(timeline_variable, timeline_bytes); room > 0) {
    static std::uint64_t clock = 0;
    timeline_ = std::make_unique<timeline>(clock, room);
  }
}

traced_launch::~traced_launch() {
  append_launch(recorder_ ? recorder_->json() : std::string());
  if (timeline_) append(timeline_variable, timeline_->lines());
}

std::vector<observer*> traced_launch::observers() const {
  std::vector<observer*> all{recorder_.get(), timeline_.get()};
  std::erase(all, nullptr);
  return all;
}

void record(std::span<const finding> findings) {
  for (const finding& found : findings) {
    if (room_in(recording_variable, recording_limit() + fault_bytes) == 0) return;
    append(recording_variable, to_json(found) + '\n');
  }
}

void stop_tracing() {
  unsetenv(recording_variable);
  unsetenv(timeline_variable);
}

}  // namespace scanlab::emulator::trace
