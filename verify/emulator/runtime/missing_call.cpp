#include "verify/emulator/runtime/missing_call.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// The frames of our own code, and of the wrappers in the toolkit's headers, above the caller's.
constexpr int frames_to_search = 8;

const link_map* object_holding(const void* address) {
  Dl_info symbol{};
  void* object = nullptr;
  dladdr1(address, &symbol, &object, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(object);
}

/// "file:line" from the debugging information, outside the toolkit's headers; else empty.
std::string source_line(const link_map& object, const void* return_address) {
  const std::string file =
      *object.l_name != '\0' ? object.l_name : "/proc/" + std::to_string(getpid()) + "/exe";
  std::array<char, 4096> text{};
  std::snprintf(text.data(), text.size(), "%lx", address_of(return_address) - object.l_addr - 1);
  const std::string command =
      "addr2line -i -e " + shell_word(file) + " " + text.data() + " 2>/dev/null";
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): quoted.
  if (pipe == nullptr) return {};
  std::string found;
  while (found.empty() && std::fgets(text.data(), text.size(), pipe) != nullptr) {
    const std::string_view line = text.data();
    if (line.find('?') != line.npos || line.find("/cuda_runtime") != line.npos) continue;
    found = line.substr(0, std::min(line.find(" (discriminator"), line.find('\n')));
  }
  pclose(pipe);
  return found;
}

std::string callers_line() {
  std::array<void*, frames_to_search> frames{};
  const int depth = backtrace(frames.data(), frames_to_search);
  const link_map* ours = object_holding(frames[0]);
  const link_map* caller = nullptr;
  for (void* frame : std::span(frames.data(), depth)) {
    const link_map* object = object_holding(frame);
    if (object == nullptr || object == ours) continue;
    if (caller != nullptr && object != caller) break;
    caller = object;
    if (std::string line = source_line(*object, frame); !line.empty()) return line;
  }
  return {};
}

}  // namespace

void missing_call(const char* name) {
  const std::string line = callers_line();
  context& state = the_context();
  const std::scoped_lock lock(state.mutex);
  state.stop(exit_status::cannot_run,
             "the emulator does not support the runtime call " + std::string(name) +
                 (line.empty() ? " (compile with -g to see its line)" : ", at " + line));
}

}  // namespace scanlab::emulator::runtime
