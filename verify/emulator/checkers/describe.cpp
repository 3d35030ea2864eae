#include "verify/emulator/checkers/describe.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "verify/emulator/checkers/source_text.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

std::array<std::uint32_t, 3> to_array(const dimensions& point) {
  return {point.x, point.y, point.z};
}

/// "cub/agent/agent_scan.cuh" for a path that leads into the toolkit's headers.
std::string_view header_name(std::string_view path) {
  for (const std::string_view root : {"/cccl/", "/include/"}) {
    const std::size_t at = path.rfind(root);
    if (at != std::string_view::npos) return path.substr(at + root.size());
  }
  return path;
}

/// A variable's own name: "tile" for "kernel(int*)::tile".
std::string variable_name(const std::string& mangled) {
  const std::string name = short_name(mangled);
  const std::size_t colon = name.rfind(':');
  return colon == std::string::npos ? name : name.substr(colon + 1);
}

/// Named after the parameter that points to it: a pointer, or a span of a pointer and a size.
std::string allocation_name(const device_allocation& allocation, const launch_view* launch) {
  if (!allocation.name.empty()) return variable_name(allocation.name);
  constexpr std::size_t pointer_bytes = sizeof(device_address);
  for (std::size_t i = 0; launch != nullptr && i < launch->kernel->parameters.size(); ++i) {
    const ptx_kernel& kernel = *launch->kernel;
    const ptx_variable& parameter = kernel.parameters[i];
    if ((parameter.size != pointer_bytes && parameter.size != 2 * pointer_bytes) ||
        load_bytes(&launch->parameters[parameter.offset], pointer_bytes) != allocation.address)
      continue;
    const std::string name = parameter_name(kernel, variable_name(kernel.name), i);
    return name.empty() ? formatted("argument{}", i + 1) : name;
  }
  return formatted("allocation{}", allocation.serial + 1);
}

memory_place place_in(state_space space, std::string array, std::uint64_t start,
                      std::uint64_t array_bytes, std::uint64_t address, std::uint32_t item_bytes) {
  const auto offset = static_cast<std::int64_t>(address - start);
  const std::int64_t item = std::max(item_bytes, 1U);
  // Round down, so that the byte just before the array is in item -1.
  const std::int64_t index = offset / item - (offset % item < 0 ? 1 : 0);
  return {std::string(name_of(space)), std::move(array), index, item_bytes, array_bytes, address};
}

/// An offset that ran below zero has wrapped around 32 bits.
std::uint64_t unwrapped(std::uint64_t offset) {
  return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(offset)});
}

std::int64_t distance_to(const ptx_variable& variable, std::uint64_t offset) {
  const auto from_start = static_cast<std::int64_t>(offset - variable.offset);
  return from_start < 0 ? -from_start : std::max<std::int64_t>(from_start + 1 - variable.size, 0);
}

}  // namespace

std::string short_name(const std::string& mangled) {
  std::string name;
  int depth = 0;
  for (const char c : demangle(mangled)) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0 && c == ' ') name.clear();  // What came before was the return type.
    if (depth == 0 && c != ' ' && (c != ':' || !name.empty())) name += c;
    if (c == '>' || c == ')') --depth;
  }
  // An anonymous namespace in the middle has left "::::".
  for (std::size_t at = 0; (at = name.find("::::")) != std::string::npos;) name.erase(at, 2);
  return name.empty() ? mangled : name;
}

source_place place_of(const ptx_instruction& instruction) {
  const source_location* innermost = instruction.location;
  const source_location* user = user_frame(innermost);
  if (user == nullptr) return {.line = instruction.ptx_line, .text = std::string(instruction.text)};
  source_place place{.file = std::string(user->file), .line = user->line};
  // The toolkit's own wrappers, such as atomicAdd, lie at the top level and tell nothing new.
  for (const source_location* frame = innermost; frame != user; frame = frame->inlined_at) {
    const std::string_view header = header_name(frame->file);
    if (header.starts_with("cub/") || header.starts_with("thrust/")) {
      place.library = formatted("{}:{}", header, frame->line);
      break;
    }
  }
  return place;
}

finding_step step_of(const thread_id& who, const ptx_instruction& instruction, std::string action) {
  return {thread_position{to_array(who.block), to_array(who.thread)}, std::move(action),
          place_of(instruction)};
}

finding_step step_of(const warp_view& warp, unsigned lane, const ptx_instruction& instruction,
                     std::string action) {
  return step_of(thread_of(warp, lane), instruction, std::move(action));
}

memory_place global_place(const device_allocation& allocation, device_address address,
                          std::uint32_t item_bytes, const launch_view* launch) {
  const bool is_constant = allocation.kind == allocation_kind::constant;
  return place_in(is_constant ? state_space::constant : state_space::global,
                  allocation_name(allocation, launch), allocation.address, allocation.size, address,
                  item_bytes);
}

memory_place shared_place(const launch_view& launch, std::uint64_t offset, std::uint32_t item_bytes,
                          std::optional<std::uint64_t> start) {
  const ptx_kernel& kernel = *launch.kernel;
  offset = unwrapped(offset);
  const bool has_dynamic = !kernel.dynamic_shared_name.empty();
  ptx_variable closest{has_dynamic ? kernel.dynamic_shared_name : "shared",
                       kernel.dynamic_shared_offset, launch.shape.dynamic_shared_bytes};
  const auto distance = [&](const ptx_variable& array) {
    return distance_to(array, start.value_or(offset));
  };
  std::int64_t least = has_dynamic ? distance(closest) : std::numeric_limits<std::int64_t>::max();
  for (const ptx_variable& variable : kernel.shared_variables) {
    if (distance(variable) >= least) continue;
    least = distance(variable);
    closest = variable;
  }
  return place_in(state_space::shared, variable_name(closest.name), closest.offset, closest.size,
                  offset, item_bytes);
}

memory_place local_place(const warp_view& warp, unsigned lane, const ptx_instruction& instruction,
                         std::uint64_t offset, std::uint32_t item_bytes) {
  // nvcc merges a function's local arrays into one, and keeps none of their names.
  const ptx_function& function = *instruction.function;
  const ptx_variable all = function.locals.empty() ? ptx_variable{} : function.locals.front();
  return place_in(state_space::local, "locals", warp.frame[lane] + all.offset, all.size,
                  unwrapped(offset), item_bytes);
}

memory_place place_of(const warp_view& warp, const memory_access& access, unsigned lane) {
  const launch_view& launch = *warp.block->launch;
  const device_address address = access.addresses[lane];
  // A vector is indexed by its elements, which is how the source code most likely saw it.
  const unsigned element = size_of(access.instruction->type);
  const std::uint32_t item_bytes = element != 0 && !access.asynchronous ? element : access.size;
  if (access.allocation != nullptr) {
    return global_place(*access.allocation, address, item_bytes, &launch);
  }
  if (access.space == state_space::shared) return shared_place(launch, address, item_bytes);
  return local_place(warp, lane, *access.instruction, address, item_bytes);
}

std::string item_name(const memory_place& place) {
  return formatted("{}[{}]", place.array, place.index);
}

std::string lane_list(lane_mask lanes) {
  std::string text = std::has_single_bit(lanes) ? "lane " : "lanes ";
  while (lanes != 0) {
    const unsigned first = first_lane(lanes);
    const unsigned last = first + std::countr_one(lanes >> first) - 1;
    text += first == last ? formatted("{}", first) : formatted("{}-{}", first, last);
    lanes &= ~(all_lanes >> (warp_size - 1 - last));
    if (lanes != 0) text += ", ";
  }
  return text;
}

}  // namespace scanlab::emulator
