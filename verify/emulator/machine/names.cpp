// The words for things, as messages and command lines use them.
#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "verify/emulator/machine/launch.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::array<std::string_view, 3> schedule_names{"rising", "shuffled", "stalling"};

/// nvcc splits a shared struct into numbered parts, and those again: "prefix_$_0_$_1".
std::string without_part_numbers(const std::string& name) {
  constexpr std::string_view mark = "_$_";
  const std::string_view stem =
      std::string_view(name).substr(0, name.find_last_not_of("0123456789") + 1);
  const bool numbered = stem.size() < name.size() && stem.ends_with(mark);
  return numbered ? without_part_numbers(name.substr(0, stem.size() - mark.size())) : name;
}

/// With -rdc, nvcc puts its file's identity before a private name: "__nv_static_4_file_" and then
/// the name. The number is the length of the identity.
std::string without_file_prefix(const std::string& name) {
  constexpr std::string_view mark = "__nv_static_";
  if (!name.starts_with(mark)) return name;
  std::size_t length = 0;
  const char* rest = std::from_chars(&name[mark.size()], &name[name.size()], length).ptr;
  const std::string_view after_number(rest);
  constexpr std::size_t underscores = 2;
  if (length == 0 || length >= name.size() || length + underscores >= after_number.size())
    return name;
  return std::string(after_number.substr(length + underscores));
}

std::string describe(const dimensions& point) {
  return "(" + std::to_string(point.x) + "," + std::to_string(point.y) + "," +
         std::to_string(point.z) + ")";
}

}  // namespace

std::string hex(u64 value) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

std::string counted(u64 count, const std::string& noun, const char* plural_ending) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : plural_ending);
}

std::string_view name_of(state_space space) {
  constexpr std::array<std::string_view, 6> names{"generic", "global",   "shared",
                                                  "local",   "constant", "parameter"};
  return names.at(static_cast<std::size_t>(space));
}

std::string_view name_of(schedule_kind schedule) {
  return schedule_names.at(static_cast<std::size_t>(schedule));
}

std::optional<schedule_kind> schedule_named(std::string_view name) {
  const auto* found = std::ranges::find(schedule_names, name);
  if (found == schedule_names.end()) return std::nullopt;
  return static_cast<schedule_kind>(found - schedule_names.begin());
}

/// The toolkit's, by the folders and file names that each of its layouts has; and the test kit's
/// operators, whose traps are the fault of the line that called them.
bool is_library_header(std::string_view path) {
  constexpr std::array<std::string_view, 18> marks{
      "/include/cccl/",   "/include/cub/", "/include/thrust/",
      "/include/cuda/",   "/include/crt/", "/include/cooperative_groups",
      "/include/cuda_",   "/include/sm_",  "/include/device_atomic_functions",
      "/include/vector_", "/include/nv/",  "/include/c++/",
      "-linux/include/",  "/libcudacxx/",  "/cub/cub/",
      "/thrust/thrust/",  "/usr/include/", "/testing/detail/hard_"};
  return std::ranges::any_of(
      marks, [&](std::string_view mark) { return path.find(mark) != std::string_view::npos; });
}

const source_location* user_frame(const source_location* location) {
  while (location != nullptr && location->inlined_at != nullptr &&
         is_library_header(location->file)) {
    location = location->inlined_at;
  }
  return location;
}

std::string where(const ptx_instruction& instruction) {
  const source_location* frame = user_frame(instruction.location);
  if (frame == nullptr) return "PTX line " + std::to_string(instruction.ptx_line);
  return std::string(frame->file) + ":" + std::to_string(frame->line);
}

std::string demangle(const std::string& name) {
  std::string symbol = without_file_prefix(without_part_numbers(name));
  if (!symbol.starts_with("_Z")) return symbol;  // Or a variable `i` would come back as "int".
  char* plain = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string result = plain != nullptr ? plain : name;
  std::free(plain);
  return result;
}

thread_id thread_of(const warp_view& warp, unsigned lane) {
  return {warp.block->index, warp.block->launch->shape.block.point(warp.index * warp_size + lane)};
}

std::string describe(const thread_id& id) {
  return "thread " + describe(id.thread) + " of block " + describe(id.block);
}

}  // namespace scanlab::emulator
