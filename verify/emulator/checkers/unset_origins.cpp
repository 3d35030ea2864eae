#include "verify/emulator/checkers/unset_origins.hpp"

#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/library_exceptions.hpp"
#include "verify/emulator/checkers/text.hpp"

namespace scanlab::emulator {
namespace {

/// Stands for every read once the numbers have run out. Number 0 stands for no read at all.
constexpr std::uint16_t some_read = 1;

}  // namespace

unset_origins::unset_origins() : origins_(some_read + 1) {}

void unset_origins::begin_launch(const ptx_kernel& kernel) {
  kernel_ = &kernel;
  in_this_launch_.clear();
}

std::uint16_t unset_origins::enter(const ptx_instruction& instruction, origin described) {
  std::uint16_t& number = by_kernel_and_index_[{kernel_->name, kernel_->index_of(instruction)}];
  if (number == 0 && origins_.size() < unset_part::origin_limit) {
    number = static_cast<std::uint16_t>(origins_.size());
    origins_.emplace_back();
  }
  described.kernel = kernel_->name;
  if (number != 0) origins_[number] = std::move(described);
  return in_this_launch_[&instruction] = number != 0 ? number : some_read;
}

std::uint16_t unset_origins::of_read(const warp_view& warp, const memory_access& access,
                                     unsigned lane, bool stale, bool rests_on_pattern) {
  const ptx_instruction& read = *access.instruction;
  if (const auto known = in_this_launch_.find(&read); known != in_this_launch_.end()) {
    if (rests_on_pattern) origins_[known->second].rests_on_pattern = true;
    return known->second;
  }
  cause why = stale ? cause::stale : cause::global;
  if (access.allocation != nullptr && access.allocation->host_visible()) why = cause::host_visible;
  if (access.space == state_space::shared) why = cause::shared;
  if (access.space == state_space::local) why = cause::local;
  const memory_place place = place_of(warp, access, lane);
  const char* verb = access.kind == access_kind::atomic ? "updates" : "reads";
  const char* state = stale ? "and misses the first write to it" : "which is unset";
  return enter(read, {.why = why,
                      .read = step_of(warp, lane, read,
                                      formatted("{} {}, {}", verb, item_name(place), state)),
                      .memory = place,
                      .library_scratch = reads_library_scratch(*kernel_, read, access.space),
                      .rests_on_pattern = rests_on_pattern});
}

std::uint16_t unset_origins::of_division(const warp_view& warp, const ptx_instruction& division,
                                         unsigned lane) {
  if (const auto known = in_this_launch_.find(&division); known != in_this_launch_.end()) {
    return known->second;
  }
  const char* action = division.opcode == ptx_opcode::rem ? "takes the remainder of a division by 0"
                                                          : "divides an integer by 0";
  return enter(division, {.why = cause::division, .read = step_of(warp, lane, division, action)});
}

std::uint16_t unset_origins::of_shuffle(const warp_view& warp, const warp_collective& shuffle,
                                        unsigned lane) {
  const ptx_instruction& read = *shuffle.instructions[lane];
  if (const auto known = in_this_launch_.find(&read); known != in_this_launch_.end()) {
    return known->second;
  }
  const unsigned source = shuffle.source_lanes[lane];
  return enter(
      read,
      {.why = cause::shuffle,
       .read = step_of(warp, lane, read, formatted("reads lane {}, which takes no part", source)),
       .library_scratch = reads_library_scratch(*kernel_, read, state_space::local)});
}

finding unset_origins::explain(finding_kind kind, const unset_part& value,
                               finding_step harm) const {
  const origin& source = origins_[value.origin];
  finding found{.kind = kind, .memory = source.memory};
  if (source.why != cause::unknown) {
    found.kernel = short_name(source.kernel);
    found.steps.push_back(source.read);
  }
  found.steps.push_back(std::move(harm));
  switch (source.why) {
    case cause::unknown:
      found.why = "Nothing has given this item a value. cudaMalloc() does not clear memory.";
      found.mend =
          "Check that the grid covers every item, the last partial block included, and that the "
          "launch did not fail.";
      break;
    case cause::global:
      found.why =
          "Nothing had written the place that was read. cudaMalloc() does not clear memory.";
      found.mend =
          "Fill it first, with cudaMemset(), cudaMemcpy() or a kernel, or do not read past the "
          "items that were filled.";
      break;
    case cause::host_visible:
      found.why =
          "Neither the host nor a kernel had written the place that was read. cudaMallocManaged() "
          "and cudaMallocHost() do not promise to clear memory.";
      found.mend =
          "Give it a value before the launch, or do not read past the items that were filled.";
      break;
    case cause::division:
      found.kind = finding_kind::division_by_zero;
      found.why =
          "An integer division by zero does not stop a GPU. It gives a value that means nothing.";
      found.mend = "Test the divisor first. A count may be 0: of an empty row or group, say.";
      break;
    case cause::shared:
      found.why =
          "No thread of the block had written the place that was read. Shared memory starts with "
          "whatever an earlier block left.";
      found.mend =
          "Write every item that is read, and put a barrier before the read. Threads past the end "
          "of the input should store the operator's identity, and not return early.";
      break;
    case cause::local:
      found.why = "The thread had not written this part of its local array or struct.";
      found.mend = "Give the variable a value where it is declared.";
      break;
    case cause::stale:
      found.why =
          "Another thread had written the place, but nothing orders its write before the read, so "
          "the read may still get what was there before.";
      found.mend =
          "Put __threadfence() between writing the data and setting the flag that announces it.";
      break;
    case cause::shuffle:
      found.why =
          "A shuffle gets no value from a lane that has exited, does not exist, or is not in the "
          "mask.";
      found.mend =
          "Keep all lanes alive, and give the idle ones the operator's identity; or ignore the "
          "result where the source lane is absent.";
      break;
  }
  return found;
}

}  // namespace scanlab::emulator
