#include "verify/emulator/checkers/bounds_checker.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/fatal_finding.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/machine/address_map.hpp"

namespace scanlab::emulator {
namespace {

/// Whether this process has memory at the address. Nothing is read.
bool is_host_address(std::uint64_t address) {
  const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  return ::msync(reinterpret_cast<void*>(address - address % page), 1, MS_ASYNC) == 0;
}

/// The offset of the shared array that the instruction indexes, if its code shows that.
std::optional<std::uint64_t> shared_array_of(const ptx_instruction& instruction) {
  if (address_map::space_of(instruction.array) != state_space::shared) return std::nullopt;
  return instruction.array - address_map::shared;
}

std::optional<memory_place> place_at_fault(const warp_view& warp, const fault_info& fault) {
  const launch_view& launch = *warp.block->launch;
  const unsigned element = size_of(fault.instruction->type);
  const std::uint32_t item = element != 0 ? std::min(element, fault.size) : fault.size;
  if (fault.space == state_space::shared) {
    return shared_place(launch, fault.address, item, shared_array_of(*fault.instruction));
  }
  if (fault.space == state_space::local) {
    return local_place(warp, first_lane(fault.lanes), *fault.instruction, fault.address, item);
  }
  if (fault.nearest == nullptr) return std::nullopt;
  return global_place(*fault.nearest, fault.address, item, &launch);
}

void explain_bounds(finding& found, const launch_view& launch, const fault_info& fault) {
  found.kind = finding_kind::out_of_bounds;
  found.why = "The address lies outside the memory that the pointer came from.";
  found.mend =
      "Check the index against the length before the access; the last block often has more threads "
      "than items. Check that sizes are given in bytes, and that no index overflows.";
  if (!found.memory) return;
  const memory_place& place = *found.memory;
  const std::uint64_t items = place.array_bytes / std::max(place.item_bytes, 1U);
  found.why = formatted("Index {} is outside {}, which has room for {} such item{}. {}",
                        place.index, place.array, items, items == 1 ? "" : "s",
                        fault.kind == fault_kind::wild_pointer
                            ? "It is so far off that the kernel ends."
                            : "A GPU would most likely go on with whatever lies there.");
  const auto as_signed = static_cast<std::int32_t>(place.index);
  if (as_signed < 0 && place.index == static_cast<std::uint32_t>(as_signed)) {
    found.steps.front().action =
        formatted("{} {}[{}]", fault.writes ? "writes" : "reads", place.array, as_signed);
    found.mend = formatted(
        "The index is {} in unsigned arithmetic, which wraps around below zero; threadIdx and "
        "blockIdx are unsigned. Test the index before you subtract from it.",
        as_signed);
    return;
  }
  if (place.space == "shared" && place.array_bytes == launch.shape.dynamic_shared_bytes &&
      !launch.kernel->dynamic_shared_name.empty()) {
    found.mend =
        "Check the index, and the third argument of the launch: it gives the size of an extern "
        "__shared__ array, in bytes.";
  }
}

void explain_stray_pointer(finding& found, const fault_info& fault, const char* verb) {
  std::string& action = found.steps.front().action;
  if (is_host_address(fault.address)) {
    found.kind = finding_kind::host_pointer;
    action = formatted("{} {} bytes of the host's memory", verb, fault.size);
    found.why = "The pointer is to ordinary host memory, which a kernel cannot reach.";
    found.mend =
        "Allocate with cudaMalloc() and copy with cudaMemcpy(), or allocate with "
        "cudaMallocManaged(). Pointers inside a struct need the same.";
    return;
  }
  found.kind = finding_kind::wild_pointer;
  found.why = "No allocation is at or near this address.";
  found.mend =
      "Check that the pointer was set, that cudaMalloc() succeeded, and that no index overflows.";
}

finding explain(const warp_view& warp, const fault_info& fault) {
  finding found{.memory = place_at_fault(warp, fault)};
  const char* verb = fault.writes ? "writes" : "reads";
  found.steps.push_back(
      step_of(fault.thread, *fault.instruction,
              found.memory ? formatted("{} {}", verb, item_name(*found.memory))
                           : formatted("{} {} bytes at {:#x}", verb, fault.size, fault.address)));
  switch (fault.kind) {
    case fault_kind::use_after_free:
      found.kind = finding_kind::use_after_free;
      found.why = "The allocation has been freed.";
      found.mend = "Free it only after the last kernel that uses it.";
      break;
    case fault_kind::misaligned:
      found.kind = finding_kind::misaligned;
      found.why = formatted(
          "An access of {0} bytes needs an address that is a multiple of {0}. This one is {1} "
          "past.",
          fault.size, fault.address % fault.size);
      found.mend =
          "Cast a pointer to a wider type only where it is aligned for that type, and take the "
          "items before that one by one.";
      break;
    case fault_kind::read_only:
      found.kind = finding_kind::out_of_bounds;
      found.why = "Constant memory and a kernel's parameters can only be read.";
      found.mend = "Keep what a kernel changes in global or shared memory.";
      break;
    case fault_kind::wild_pointer:
      if (!found.memory) {
        explain_stray_pointer(found, fault, verb);
        break;
      }
      [[fallthrough]];
    default:
      explain_bounds(found, *warp.block->launch, fault);
  }
  return found;
}

lane_mask past_the_stack(const warp_view& warp, const memory_access& access) {
  const ptx_function& function = *access.instruction->function;
  lane_mask outside = 0;
  for (const unsigned lane : each_lane(access.lanes)) {
    const std::uint64_t top = warp.frame[lane] + function.frame_bytes;
    if (access.addresses[lane] + access.size > top) outside |= lane_bit(lane);
  }
  // A call's arguments and result lie just past the caller's frame.
  const ptx_instruction& instruction = *access.instruction;
  return outside == 0 || instruction.opcode == ptx_opcode::call ||
                 has_modifier(instruction, ".param")
             ? 0
             : outside;
}

}  // namespace

void bounds_checker::on_launch_begin(const launch_view& launch) {
  const ptx_kernel& kernel = *launch.kernel;
  shared_arrays_.clear();
  for (const ptx_variable& array : kernel.shared_variables) {
    shared_arrays_.push_back({array.offset, array.offset + array.size});
  }
  shared_arrays_.push_back({kernel.dynamic_shared_offset,
                            kernel.dynamic_shared_offset + launch.shape.dynamic_shared_bytes});
}

lane_mask bounds_checker::outside_shared_arrays(const memory_access& access) const {
  const std::optional<std::uint64_t> start = shared_array_of(*access.instruction);
  const std::uint32_t bytes_meant = access.instruction->on_enclosing_word ? 1 : access.size;
  const auto in_an_array = [&](device_address lowest, device_address highest) {
    return std::ranges::any_of(shared_arrays_, [&](const byte_range& array) {
      return lowest >= array.first && highest + bytes_meant <= array.end &&
             start.value_or(array.first) == array.first;
    });
  };
  // Nearly always one array holds all lanes.
  if (access.contiguous && in_an_array(access.addresses.front(), access.addresses.back())) return 0;
  device_address lowest = ~device_address{0};
  device_address highest = 0;
  for (const unsigned lane : each_lane(access.lanes)) {
    lowest = std::min(lowest, access.addresses[lane]);
    highest = std::max(highest, access.addresses[lane]);
  }
  if (in_an_array(lowest, highest)) return 0;
  lane_mask outside = 0;
  for (const unsigned lane : each_lane(access.lanes)) {
    if (!in_an_array(access.addresses[lane], access.addresses[lane])) outside |= lane_bit(lane);
  }
  return outside;
}

/// The word around an array's last byte may reach past its end. An atomic must leave that part as
/// it found it.
void bounds_checker::check_enclosing_word(const warp_view& warp, const memory_access& atomic) {
  for (const unsigned lane : each_lane(atomic.writing)) {
    const device_address word = atomic.addresses[lane];
    std::uint64_t end = word + atomic.size;
    if (atomic.allocation != nullptr) end = atomic.allocation->address + atomic.allocation->size;
    for (const byte_range& array : shared_arrays_) {
      if (atomic.space == state_space::shared && word >= array.first && word < array.end) {
        end = array.end;
      }
    }
    for (std::uint64_t byte = end - word; byte < atomic.size; ++byte) {
      if (atomic.data[lane][byte] == atomic.found[lane * atomic.size + byte]) continue;
      on_fault(warp, {fault_kind::out_of_bounds, atomic.instruction, thread_of(warp, lane),
                      lane_bit(lane), atomic.space, word + byte, 1, true, atomic.allocation});
      return;
    }
  }
}

void bounds_checker::on_access(const warp_view& warp, const memory_access& access) {
  if (access.kind == access_kind::atomic && access.instruction->on_enclosing_word) {
    check_enclosing_word(warp, access);
  }
  lane_mask outside = 0;
  if (access.space == state_space::shared) outside = outside_shared_arrays(access);
  if (access.space == state_space::local) outside = past_the_stack(warp, access);
  if (outside == 0) return;
  const unsigned lane = first_lane(outside);
  on_fault(warp,
           {fault_kind::out_of_bounds, access.instruction, thread_of(warp, lane), outside,
            access.space, access.addresses[lane], access.size, access.kind != access_kind::load});
}

bool bounds_checker::on_fault(const warp_view& warp, const fault_info& fault) {
  if (fault.kind > fault_kind::read_only) return false;  // Not about an address.
  // A GPU would most likely go on after these, and there may be more to find.
  const bool goes_on = enabled_ && (fault.kind == fault_kind::out_of_bounds ||
                                    fault.kind == fault_kind::use_after_free);
  log_.report({fault.instruction, 0, static_cast<int>(fault.kind)},
              [&] { return goes_on ? explain(warp, fault) : as_fatal(explain(warp, fault)); });
  return goes_on;
}

}  // namespace scanlab::emulator
