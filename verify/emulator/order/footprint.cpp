#include "verify/emulator/order/footprint.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::size_t word_bits = 64;

/// A loop of atomics that change nothing, such as adding 0, is how older code waits for a flag.
bool changes_nothing(const memory_access& access) {
  const unsigned lane = first_lane(access.lanes);
  return access.kind == access_kind::atomic &&
         std::memcmp(access.found + lane * access.size, access.data[lane], access.size) == 0;
}

use use_of(const memory_access& access) {
  const bool is_plain = access.order == memory_order::weak;
  if (access.kind == access_kind::load) return is_plain ? use::read : use::poll;
  if (access.kind == access_kind::store) return is_plain ? use::write : use::signal;
  return access.scope == thread_scope::system ? use::signal : use::update;
}

}  // namespace

void byte_mask::add(std::size_t first, std::size_t end) {
  while (first < end) {
    const std::size_t count = std::min(end - first, word_bits - first % word_bits);
    words[first / word_bits] |= low_bits(count) << first % word_bits;
    first += count;
  }
}

bool byte_mask::remove(const byte_mask& other) {
  std::uint64_t left = 0;
  for (std::size_t i = 0; i < words.size(); ++i) left |= words[i] &= ~other.words[i];
  return left != 0;
}

std::optional<std::size_t> byte_mask::first_in_both(const byte_mask& other) const {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t both = words[i] & other.words[i];
    if (both != 0) return i * word_bits + std::countr_zero(both);
  }
  return std::nullopt;
}

void site_bytes::add(std::size_t offset, std::size_t size) {
  constexpr std::size_t page_bytes = byte_mask::page_bytes;
  while (size > 0) {
    const std::size_t first = offset % page_bytes;
    const std::size_t count = std::min(size, page_bytes - first);
    if (offset / page_bytes != last_page_) {
      last_page_ = offset / page_bytes;
      last_mask_ = &pages[last_page_];
    }
    last_mask_->add(first, first + count);
    offset += count;
    size -= count;
  }
}

site_bytes& task_footprint::bytes_of(const device_allocation& allocation, use how,
                                     block_phase phase, const ptx_instruction* instruction) {
  const void* line = instruction == nullptr ? nullptr : user_frame(instruction->location);
  site_bytes*& known = by_key_[{allocation.serial, how, phase.is_early, phase.is_late, line}];
  if (known == nullptr) {
    known = sites_.emplace_back(std::make_unique<site_bytes>()).get();
    const source_place place = instruction == nullptr ? source_place{} : place_of(*instruction);
    known->site =
        std::make_shared<task_site>(task_site{task_, how, place, phase.is_early, phase.is_late});
    known->allocation = allocation.address;
    known->serial = allocation.serial;
  }
  return *known;
}

void task_footprint::add(const device_allocation& allocation, device_address first,
                         std::size_t size, use how) {
  bytes_of(allocation, how, {}, nullptr).add(first - allocation.address, size);
}

std::vector<std::unique_ptr<site_bytes>> task_footprint::take() {
  for (const auto& each : sites_) {
    task_site& site = *each->site;
    site.is_fenced = is_fenced_;
    site.may_spin = may_spin_;
    site.has_paused = has_paused_;
    // That is how a kernel shows its progress to the host.
    if (site.how == use::update && is_fenced_for_host_) site.how = use::signal;
  }
  by_key_.clear();
  std::ranges::fill(by_instruction_, nullptr);
  return std::exchange(sites_, {});
}

void task_footprint::on_launch_begin(const launch_view& launch) {
  kernel_ = launch.kernel;
  may_spin_ = std::ranges::any_of(kernel_->spin_loops, &spin_loop::polls);
  by_instruction_.resize(kernel_->code.size());
  phases_.resize(launch.max_resident);
}

void task_footprint::on_block_begin(const block_view& block) {
  phases_[block.slot] = {.is_early = task_->overlaps != 0};
}

void task_footprint::on_access(const warp_view& warp, const memory_access& access) {
  const device_allocation* allocation = access.allocation;
  if (allocation == nullptr || access.lanes == 0) return;
  if (access.order >= memory_order::release) is_fenced_ = true;
  const use how = may_spin_ && changes_nothing(access) ? use::poll : use_of(access);
  const block_phase phase = phases_[warp.block->slot];
  site_bytes*& bytes = by_instruction_[kernel_->index_of(*access.instruction)];
  if (bytes == nullptr || bytes->serial != allocation->serial || bytes->site->how != how ||
      bytes->site->is_early != phase.is_early || bytes->site->is_late != phase.is_late) {
    bytes = &bytes_of(*allocation, how, phase, access.instruction);
  }
  if (access.contiguous)
    return bytes->add(access.addresses[0] - allocation->address, warp_size * access.size);
  for (const unsigned lane : each_lane(access.lanes)) {
    bytes->add(access.addresses[lane] - allocation->address, access.size);
  }
}

void task_footprint::on_fence(const warp_view& /*warp*/, const ptx_instruction& fence,
                              lane_mask /*lanes*/) {
  is_fenced_ = is_fenced_ || fence.scope != thread_scope::block;
  is_fenced_for_host_ = is_fenced_for_host_ || fence.scope == thread_scope::system;
}

/// One thread's call counts for its block, as a barrier may pass it on.
void task_footprint::on_grid_dependency(const warp_view& warp, bool waits) {
  block_phase& phase = phases_[warp.block->slot];
  phase = waits ? block_phase{false, phase.is_late} : block_phase{phase.is_early, true};
}

}  // namespace scanlab::emulator
