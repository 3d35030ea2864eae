#include "verify/grader/compile_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "verify/emulator/host/device.hpp"
#include "verify/files/choice.hpp"
#include "verify/files/error.hpp"

namespace scanlab::grader {
namespace {

/// Those that have no plain replacement. The adapter for host code supplies the others.
constexpr std::string_view removed_names =
    "__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all clockRate memoryClockRate "
    "deviceOverlap kernelExecTimeoutEnabled computeMode maxTexture1DLinear "
    "singleToDoublePrecisionPerfRatio cooperativeMultiDeviceLaunch "
    "cudaLaunchCooperativeKernelMultiDevice cudaBindTexture cudaUnbindTexture";

/// No kernel can use these, with any compiler.
constexpr std::string_view host_only_names =
    "cout cerr cin endl vector string map set list queue stack rand exit sort";

bool is_among(const std::string& name, std::string_view names) {
  return std::ranges::count(split_at(' ', names), name) > 0;
}

std::string between(std::string_view line, std::string_view before, std::string_view after) {
  const std::size_t mark = line.find(before);
  if (mark == line.npos) return "";
  line.remove_prefix(mark + before.size());
  return line.find(after) == line.npos ? "" : std::string(line.substr(0, line.find(after)));
}

/// The compiler's own words: the lines of code that it quotes are indented.
std::vector<std::string> messages_in(const std::string& log) {
  std::vector<std::string> lines = split_at('\n', log);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with(' '); });
  return lines;
}

void require_room(const std::vector<std::string>& messages) {
  // nvcc does not always notice that it wrote half a file, and it has cleaned up by now.
  constexpr std::uintmax_t least_room = std::uintmax_t{32} << 20U;
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  const auto says_so = [](const std::string& line) {
    return line.find("No space left on device") != line.npos ||
           line.find("Disk quota exceeded") != line.npos;
  };
  std::error_code unknown;  // The room is then the largest there is.
  const std::filesystem::space_info room = std::filesystem::space(folder, unknown);
  if ((room.capacity > 0 && room.available < least_room) ||
      std::ranges::any_of(messages, says_so)) {
    throw emulator::cannot_run("the disk that holds " + escape(folder.string()) +
                               " is full. Make room, or name another folder in TMPDIR");
  }
}

}  // namespace

std::string missing_header(const std::string& log) {
  for (const std::string& line : messages_in(log)) {
    for (const std::string& name : {between(line, "open source file \"", "\""),
                                    between(line, "fatal error: ", ": No such file")}) {
      if (!name.empty()) return name;
    }
  }
  return "";
}

void require_students_fault(const std::string& log, bool has_stand_ins) {
  const std::vector<std::string> messages = messages_in(log);
  require_room(messages);
  for (const std::string& line : messages) {
    const std::string undefined = between(line, "error: identifier \"", "\" is undefined");
    const std::string member = between(line, " has no member \"", "\"");
    const auto refuse = [&](const std::string& name, std::string_view cause) {
      const std::filesystem::path place = line.substr(0, line.find(": error"));
      throw emulator::cannot_run(
          fmt::format("{} uses {}, {}", escape(place.filename().string()), name, cause));
    };
    for (const std::string& name : {undefined, member}) {
      if (is_among(name, removed_names)) refuse(name, "which CUDA 13 no longer has");
    }
    if (undefined.starts_with("wb") && undefined.size() > 2 && undefined[2] < 'a')
      refuse(undefined, "which scanlab's own wb.h lacks");
    if (has_stand_ins && line.find("namespace \"std\" has no member") != line.npos &&
        !is_among(member, host_only_names)) {
      refuse("std::" + member, "which a lab of kernels lacks. Try cuda::std::" + member);
    }
  }
}

}  // namespace scanlab::grader
