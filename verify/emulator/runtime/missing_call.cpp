#include "verify/emulator/runtime/missing_call.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// The frames of our own code, and of the wrappers in the toolkit's headers, above the caller's.
constexpr int frames_to_search = 8;

/// "file:line" from the debugging information, outside the toolkit's headers; else empty.
std::string source_line(Dwfl_Module* object, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = dwfl_module_addrdie(object, address, &bias);
  int own_line = 0;
  const char* file = dwfl_lineinfo(dwfl_module_getsrc(object, address), nullptr, &own_line, nullptr,
                                   nullptr, nullptr);
  Dwarf_Word line = own_line;
  const auto is_toolkits = [&] { return file != nullptr && std::strstr(file, "/cuda_runtime"); };

  // Where a wrapper was inlined, its scope has the place of the call.
  Dwarf_Die* scopes = nullptr;
  Dwarf_Files* files = nullptr;
  const int depth = is_toolkits() ? dwarf_getscopes(unit, address - bias, &scopes) : 0;
  for (int i = 0; i < depth && is_toolkits() && dwarf_getsrcfiles(unit, &files, nullptr) == 0;
       ++i) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    if (dwarf_formudata(dwarf_attr(&scopes[i], DW_AT_call_file, &attribute), &number) != 0)
      continue;
    dwarf_formudata(dwarf_attr(&scopes[i], DW_AT_call_line, &attribute), &line);
    file = dwarf_filesrc(files, number, nullptr, nullptr);
  }
  std::free(scopes);
  return file == nullptr || is_toolkits() ? "" : file + (':' + std::to_string(line));
}

std::string callers_line() {
  // It reads only the programs themselves. The library's own search may ask a server.
  static const Dwfl_Callbacks finders{.find_elf = dwfl_linux_proc_find_elf,
                                      .find_debuginfo = [](auto...) { return -1; }};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> process(dwfl_begin(&finders), dwfl_end);
  dwfl_linux_proc_report(process.get(), getpid());
  dwfl_report_end(process.get(), nullptr, nullptr);

  std::array<void*, frames_to_search> frames{};
  const int depth = backtrace(frames.data(), frames_to_search);
  const Dwfl_Module* ours = dwfl_addrmodule(process.get(), address_of(frames[0]));
  const Dwfl_Module* caller = nullptr;
  for (void* frame : std::span(frames.data(), depth)) {
    Dwfl_Module* object = dwfl_addrmodule(process.get(), address_of(frame));
    if (object == nullptr || object == ours) continue;
    if (caller != nullptr && object != caller) break;
    caller = object;
    if (std::string line = source_line(object, address_of(frame) - 1); !line.empty()) return line;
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
