#include "verify/emulator/order/host_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/source_text.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

struct frame {
  std::string function;
  std::string file;
  std::uint32_t line = 0;
};

/// The object that holds the address. Null for the emulator and for the libraries that start
/// threads.
Dwfl_Module* object_at(std::uintptr_t address) {
  // It reads only the programs themselves. The library's own search may ask a server.
  static const Dwfl_Callbacks finders{.find_elf = dwfl_linux_proc_find_elf,
                                      .find_debuginfo = [](auto...) { return -1; }};
  static Dwfl* const process = dwfl_begin(&finders);
  if (dwfl_addrmodule(process, address) == nullptr) {
    dwfl_report_begin(process);
    dwfl_linux_proc_report(process, getpid());
    dwfl_report_end(process, nullptr, nullptr);
  }
  Dwfl_Module* object = dwfl_addrmodule(process, address);
  const auto ours = reinterpret_cast<std::uintptr_t>(&finders);
  if (object == nullptr || object == dwfl_addrmodule(process, ours)) return nullptr;
  const std::string name =
      std::filesystem::path(
          dwfl_module_info(object, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr))
          .filename();
  const auto is_named = [&](std::string_view start) { return name.starts_with(start); };
  return std::ranges::any_of(std::array{"libc.so", "libstdc++.so", "libgomp.so"}, is_named)
             ? nullptr
             : object;
}

std::string function_name(Dwarf_Die& function) {
  Dwarf_Attribute attribute;
  const char* name =
      dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
  if (name == nullptr) name = dwarf_diename(&function);
  return name == nullptr ? "" : short_name(name);
}

Dwarf_Word number_of(Dwarf_Die& scope, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&scope, name, &attribute), &number);
  return number;
}

/// One address is several frames where functions were inlined. The innermost comes first.
std::vector<frame> frames_at(std::uintptr_t address) {
  Dwfl_Module* object = object_at(address);
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = object == nullptr ? nullptr : dwfl_module_addrdie(object, address, &bias);
  Dwarf_Files* files = nullptr;
  if (unit == nullptr || dwarf_getsrcfiles(unit, &files, nullptr) != 0) return {};
  int line = 0;
  const char* file =
      dwfl_lineinfo(dwfl_module_getsrc(object, address), nullptr, &line, nullptr, nullptr, nullptr);

  Dwarf_Die* innermost = nullptr;
  Dwarf_Die* scopes = nullptr;
  const bool has_scope = dwarf_getscopes(unit, address - bias, &innermost) > 0;
  const int depth = has_scope ? dwarf_getscopes_die(innermost, &scopes) : 0;
  std::vector<frame> frames;
  for (Dwarf_Die& scope : std::span(scopes, std::max(depth, 0))) {
    const int tag = dwarf_tag(&scope);
    if (file == nullptr || (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)) continue;
    frames.push_back({function_name(scope), file, static_cast<std::uint32_t>(line)});
    if (tag == DW_TAG_subprogram) break;
    file = dwarf_filesrc(files, number_of(scope, DW_AT_call_file), nullptr, nullptr);
    line = static_cast<int>(number_of(scope, DW_AT_call_line));
  }
  std::free(innermost);
  std::free(scopes);
  if (frames.empty() && file != nullptr)
    frames.push_back({"", file, static_cast<std::uint32_t>(line)});

  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  for (frame& each : frames) {
    const auto path = std::filesystem::path(folder == nullptr ? "" : folder) / each.file;
    each.file = path.lexically_normal();
  }
  return frames;
}

/// Without the frames of the toolkit's headers, and of the code that nvcc writes for a launch.
std::vector<const frame*> frames_of(const call_stack& stack) {
  static auto& known = *new std::map<std::uintptr_t, std::vector<frame>>;
  std::vector<const frame*> frames;
  for (const std::uintptr_t address : std::span(stack.addresses.data(), stack.depth)) {
    const auto [entry, is_new] = known.try_emplace(address);
    if (is_new) entry->second = frames_at(address);
    for (const frame& one : entry->second) {
      const bool is_stub =
          one.file.ends_with(".stub.c") || one.function.find("__device_stub_") != std::string::npos;
      if (!is_stub && !is_library_header(one.file)) frames.push_back(&one);
    }
  }
  return frames;
}

bool is_scanlabs(const frame* one) { return one->function.starts_with("scanlab::"); }

std::string_view last_name(std::string_view function) {
  return function.substr(function.rfind(':') + 1);
}

/// A stack, and where in memory each of its return addresses lay. Null for an interrupted frame.
struct walked_stack {
  const void* from = nullptr;
  call_stack stack;
  std::array<const std::uintptr_t*, call_stack::capacity> slots{};

  [[nodiscard]] bool still_stands() const {
    for (std::size_t i = 1; i < stack.depth; ++i) {
      if (slots[i] == nullptr || *slots[i] != stack.addresses[i] + 1) return false;
    }
    return true;
  }
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* into) {
  auto& [from, stack, slots] = *static_cast<walked_stack*>(into);
  // A caller's address is that of the instruction after the call, which may be on another line.
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
  if (address == 0) return _URC_END_OF_STACK;
  const auto* slot = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame)) - 1;
  slots[stack.depth] = was_interrupted != 0 ? nullptr : slot;
  stack.addresses[stack.depth++] = address - (was_interrupted != 0 ? 0 : 1);
  return stack.depth == call_stack::capacity ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

/// To walk a stack costs as much as a small launch, and a loop has the same few again and again.
call_stack call_stack::here() {
  thread_local std::array<walked_stack, 8> recent;
  thread_local std::size_t walks = 0;
  const void* from = __builtin_frame_address(0);
  for (const walked_stack& known : recent) {
    if (known.from == from && known.still_stands()) return known.stack;
  }
  walked_stack walked{from};
  _Unwind_Backtrace(add_frame, &walked);
  recent[walks++ % recent.size()] = walked;
  return walked.stack;
}

source_place users_line(const call_stack& stack, std::string_view kernel, std::size_t callers_out) {
  std::vector<const frame*> frames = frames_of(stack);
  if (!frames.empty() && !kernel.empty() && last_name(frames[0]->function) == last_name(kernel))
    frames.erase(frames.begin());
  if (!std::ranges::all_of(frames, is_scanlabs)) std::erase_if(frames, is_scanlabs);
  if (frames.size() <= callers_out) return {};
  const frame& one = *frames[callers_out];
  return {one.file, one.line, source_line(one.file, one.line)};
}

const host_symbol& symbol_at(std::uintptr_t address) {
  static auto& known = *new std::map<std::uintptr_t, host_symbol>;
  const auto [entry, is_new] = known.try_emplace(address);
  if (Dwfl_Module* object = is_new ? object_at(address) : nullptr) {
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    if (const char* name =
            dwfl_module_addrinfo(object, address, &offset, &symbol, nullptr, nullptr, nullptr)) {
      entry->second = {name, address - offset};
    }
  }
  return entry->second;
}

bool is_from_scanlab(const call_stack& stack) {
  return std::ranges::any_of(frames_of(stack), is_scanlabs);
}

std::string variable_made_by(const call_stack& made, const call_stack& used) {
  const std::vector<const frame*> makers = frames_of(made);
  const auto is_maker = [&](const frame* one) { return one->function == makers[0]->function; };
  if (makers.empty() || std::ranges::none_of(frames_of(used), is_maker)) return {};
  const std::string text = source_line(makers[0]->file, makers[0]->line);
  const std::size_t start = text.find('&') + 1;
  if (std::ranges::count(text, '&') != 1) return {};
  const auto end = std::find_if(text.begin() + start, text.end(),
                                [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  const bool is_whole = end != text.end() && (*end == ',' || *end == ')');
  return is_whole ? std::string(text.begin() + start, end) : std::string();
}

}  // namespace scanlab::emulator
