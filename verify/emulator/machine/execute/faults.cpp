#include "verify/emulator/machine/execute/faults.hpp"

namespace scanlab::emulator {
namespace {

std::string describe(const device_allocation& allocation) {
  const std::string size = counted(allocation.size, "byte");
  if (!allocation.name.empty()) return "'" + demangle(allocation.name) + "', which has " + size;
  return (allocation.freed() ? "a freed allocation of " : "an allocation of ") + size;
}

std::string byte_of(u64 address, u64 start) {
  return "byte " + std::to_string(static_cast<s64>(address - start)) + " of ";
}

/// Names the shared array that starts nearest below the address.
std::string describe_shared(const launch_state& run, u64 offset) {
  const ptx_kernel& kernel = *run.kernel;
  const auto signed_offset = static_cast<s64>(static_cast<s32>(offset));
  const auto reaches = [&](u32 start) { return signed_offset + shared_red_zone / 2 >= start; };
  const ptx_variable dynamic{kernel.dynamic_shared_name, kernel.dynamic_shared_offset,
                             run.shape.dynamic_shared_bytes};
  const ptx_variable* nearest = nullptr;
  for (const ptx_variable& variable : kernel.shared_variables) {
    if (nearest == nullptr || reaches(variable.offset)) nearest = &variable;
  }
  if (!dynamic.name.empty() && (nearest == nullptr || reaches(dynamic.offset))) nearest = &dynamic;
  if (nearest == nullptr) return "byte " + std::to_string(signed_offset) + " of shared memory";
  return byte_of(static_cast<u64>(signed_offset), nearest->offset) + "the shared array '" +
         demangle(nearest->name) + "', which has " + counted(nearest->size, "byte");
}

std::string describe(const launch_state& run, const fault_info& fault) {
  const std::string access =
      (fault.writes ? "write of " : "read of ") + counted(fault.size, "byte");
  const std::string place = " at " + describe_address(run, fault.space, fault.address);
  switch (fault.kind) {
    case fault_kind::use_after_free:
      return "use after free: a " + access + place;
    case fault_kind::misaligned:
      return "misaligned " + access + place;
    case fault_kind::read_only:
      return "read-only memory: a " + access + place;
    case fault_kind::wild_pointer:
      if (fault.nearest != nullptr) {
        return "out-of-bounds " + access + " at " + byte_of(fault.address, fault.nearest->address) +
               describe(*fault.nearest);
      }
      return "wild pointer: a " + access + place +
             ", which is no device memory (a null or a host pointer?)";
    default:
      return "out-of-bounds " + access + place;
  }
}

bool observers_go_on(const warp_state& warp, const fault_info& fault) {
  bool go_on = false;
  for (observer* listener : warp.run->observers) go_on = listener->on_fault(warp, fault) || go_on;
  return go_on;
}

[[noreturn]] void end_launch(const warp_state& warp, const fault_info& fault,
                             const std::string& cause) {
  throw kernel_fault(
      place_of(*warp.run, *fault.instruction) + ", " + describe(fault.thread) + ": " + cause,
      fault);
}

}  // namespace

std::string place_of(const launch_view& launch, const ptx_instruction& instruction) {
  constexpr std::size_t longest_name = 160;
  std::string name = demangle(launch.kernel->name);
  if (name.size() > longest_name) name.replace(longest_name, std::string::npos, "...");
  return where(instruction) + " in kernel " + name;
}

std::string describe_address(const launch_state& run, state_space space, u64 address) {
  if (space == state_space::shared) return describe_shared(run, address);
  if (space == state_space::local || space == state_space::param) {
    return "byte " + std::to_string(static_cast<s32>(address)) + " of " +
           std::string(name_of(space)) + " memory";
  }
  const device_allocation* nearest = run.memory->nearest(address);
  if (nearest == nullptr) return hex(address);
  return hex(address) + " (" + byte_of(address, nearest->address) + describe(*nearest) + ")";
}

void report_bad_access(warp_state& warp, const fault_info& fault) {
  if (!observers_go_on(warp, fault)) end_launch(warp, fault, describe(*warp.run, fault));
}

void raise_fault(warp_state& warp, fault_kind kind, lane_mask lanes, const std::string& cause) {
  const fault_info fault{.kind = kind,
                         .instruction = warp.next,
                         .thread = thread_of(warp, first_lane(lanes)),
                         .lanes = lanes};
  observers_go_on(warp, fault);
  end_launch(warp, fault, cause);
}

}  // namespace scanlab::emulator
