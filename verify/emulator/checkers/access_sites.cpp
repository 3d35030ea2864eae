#include "verify/emulator/checkers/access_sites.hpp"

#include <algorithm>

#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/library_exceptions.hpp"

namespace scanlab::emulator {
namespace {

/// An operator of the user's that was inlined into CUB is still the user's code.
bool is_written_in_cub(const ptx_kernel& kernel, const ptx_instruction& instruction) {
  return instruction.location != nullptr
             ? instruction.location->file.find("/cub/") != std::string_view::npos
             : is_library_code(kernel, instruction);
}

}  // namespace

void access_sites::begin_launch(const ptx_kernel& kernel) {
  kernel_ = &kernel;
  sites_.resize(1);
  numbers_.assign(kinds * kernel.code.size(), 0);
  has_volatile_ =
      std::ranges::count(kernel.code, memory_order::volatile_, &ptx_instruction::order) != 0;
}

std::uint32_t access_sites::add(const memory_access& access) {
  const auto number = static_cast<std::uint32_t>(sites_.size());
  if (number + access_site::whole_word >= access_stamp::site_limit) {
    throw unsupported("the race checker handles at most a million memory instructions a kernel");
  }
  const ptx_instruction& instruction = *access.instruction;
  const std::uint32_t element = size_of(instruction.type);
  access_site site{
      .instruction = &instruction,
      .kind = access.kind,
      .order = access.order,
      .scope = access.scope,
      .element_bytes = element != 0 ? std::min(element, access.size) : access.size,
      .asynchronous = access.asynchronous,
      .read_only = instruction.opcode == ptx_opcode::ld && has_modifier(instruction, ".nc."),
      .swaps_word = access.size == access_site::word_bytes && has_modifier(instruction, ".cas.")};
  if (site.is_volatile() && is_written_in_cub(*kernel_, instruction)) {
    site.order = memory_order::relaxed;
  }
  if (site.swaps_word) {
    for (site.changed_bytes = 0; site.changed_bytes < access_site::whole_word;
         ++site.changed_bytes) {
      sites_.push_back(site);
    }
  }
  sites_.push_back(site);
  return number;
}

std::uint32_t access_sites::number_of_swap(std::uint32_t number, const warp_view& warp,
                                           const memory_access& swap, unsigned lane) {
  if (!has_lane(swap.writing, lane)) return number;
  const std::span<const ptx_operand> sources = swap.instruction->sources;
  const std::uint64_t difference = warp.value(sources[0], lane) ^ warp.value(sources[1], lane);
  for (std::uint32_t byte = 0; byte < access_site::word_bytes; ++byte) {
    if (static_cast<std::uint8_t>(difference >> 8 * byte) != 0) number += 1U << byte;
  }
  return number;
}

}  // namespace scanlab::emulator
