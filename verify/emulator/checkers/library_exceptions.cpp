#include "verify/emulator/checkers/library_exceptions.hpp"

#include <algorithm>
#include <string_view>

namespace scanlab::emulator {
namespace {

/// Some of CUB's code: by its header, or without line information by the kernel that holds it.
struct library_part {
  std::string_view header;
  std::string_view kernel;
};

constexpr library_part any_of_cub{"/cub/", "_ZN3cub"};
constexpr library_part look_back{"/cub/agent/single_pass_scan_operators.cuh", "_ZN3cub"};
constexpr library_part run_length{"/cub/agent/agent_rle.cuh", "DeviceRleSweepKernel"};
constexpr library_part selection{"/cub/agent/agent_select_if.cuh", "DeviceSelectSweepKernel"};

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool comes_from(std::string_view header, const ptx_instruction& instruction) {
  for (const source_location* frame = instruction.location; frame != nullptr;
       frame = frame->inlined_at) {
    if (contains(frame->file, header)) return true;
  }
  return false;
}

bool belongs_to(const library_part& part, const ptx_kernel& kernel,
                const ptx_instruction& instruction) {
  return instruction.location != nullptr ? comes_from(part.header, instruction)
                                         : contains(kernel.name, part.kernel);
}

/// The scratch of cooperative groups' tiles that are wider than a warp. From compute_80 the driver
/// reserves it. Before that it is a variable of the user's, which only the library's code touches.
bool is_group_scratch(const ptx_kernel& kernel, std::uint64_t address,
                      const ptx_instruction& access) {
  const auto is_reserved = [&](const ptx_variable& array) {
    return array.zeroed && address - array.offset < array.size;
  };
  return std::ranges::any_of(kernel.shared_variables, is_reserved) ||
         (comes_from("/cooperative_groups", access) && !comes_from("async.h", access));
}

}  // namespace

bool is_excused_race(const ptx_kernel& kernel, state_space space, std::uint64_t address,
                     const access_site& first, const access_site& second) {
  const auto both_in = [&](const library_part& part) {
    return belongs_to(part, kernel, *first.instruction) &&
           belongs_to(part, kernel, *second.instruction);
  };
  if (space == state_space::shared) {
    // The lanes of a warp all write its slot, and a shuffle is trusted to order them.
    if (is_group_scratch(kernel, address, *first.instruction) &&
        is_group_scratch(kernel, address, *second.instruction))
      return true;
    // Lanes with no run to store all write one spare slot, which is never read.
    return first.kind == access_kind::store && second.kind == access_kind::store &&
           both_in(run_length);
  }
  // In place, a tile's items are in shared memory before it sets its flag, so a relaxed flag does.
  return first.kind == access_kind::load && second.kind == access_kind::store && both_in(selection);
}

bool reads_library_scratch(const ptx_kernel& kernel, const ptx_instruction& read,
                           state_space space) {
  return belongs_to(space == state_space::global ? look_back : any_of_cub, kernel, read);
}

bool is_library_code(const ptx_kernel& kernel, const ptx_instruction& instruction) {
  return belongs_to(any_of_cub, kernel, instruction);
}

}  // namespace scanlab::emulator
