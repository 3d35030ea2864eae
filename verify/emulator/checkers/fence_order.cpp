#include "verify/emulator/checkers/fence_order.hpp"

#include <algorithm>

namespace scanlab::emulator {

void fence_order::begin_launch(const ptx_kernel& kernel) {
  has_fences_ = std::ranges::any_of(kernel.code, [](const ptx_instruction& instruction) {
    return instruction.opcode == ptx_opcode::fence && instruction.order == memory_order::seq_cst;
  });
  blocks_.clear();
  passed_on_ = went_first_ = {};
  after_fences_ = {};
  serials_.clear();
}

void fence_order::begin_block(const block_view& block) {
  if (!has_fences_) return;
  blocks_.resize(std::max<std::size_t>(blocks_.size(), block.slot + 1));
  blocks_[block.slot] = {};
}

std::uint64_t fence_order::bit_of(const device_allocation& allocation) {
  constexpr std::size_t last_bit = 63;
  const std::size_t bit = std::ranges::find(serials_, allocation.serial) - serials_.begin();
  if (bit == serials_.size() && bit < last_bit) serials_.push_back(allocation.serial);
  return std::uint64_t{1} << bit;
}

void fence_order::record(const warp_view& warp, const memory_access& access) {
  block_fences& block = blocks_[warp.block->slot];
  const std::uint64_t bit = bit_of(*access.allocation);
  const auto add_to = [&](allocations_used& used) {
    (access.kind == access_kind::load ? used.read : used.written) |= bit;
  };
  add_to(block.so_far);
  if (!block.fenced.empty() || block.has_acquired) add_to(after_fences_);
  if (access.order == memory_order::weak) return;
  if (access.kind != access_kind::store) block.has_read_flag = true;
  exchange(block, access.order, access.scope);
}

void fence_order::add_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) {
  if (!has_fences_) return;
  block_fences& block = blocks_[warp.block->slot];
  if (fence.order == memory_order::seq_cst) {
    // A flag that was set just after the fence would publish all that came before the fence.
    const memory_access flag{.kind = access_kind::store, .order = memory_order::relaxed};
    const vector_clock past = order_.release(warp, first_lane(lanes), flag).block;
    block.fenced.join(past);
    block.must_see.join(past);
    block.before_fences = block.so_far;
  }
  exchange(block, fence.order, fence.scope);
}

/// Obligations pass from block to block with releases and acquires. Any release is taken to reach
/// any later acquire.
void fence_order::exchange(block_fences& block, memory_order order, thread_scope scope) {
  if (acquires(order) && block.has_read_flag) block.has_acquired = true;
  if (scope == thread_scope::block) return;
  if (acquires(order)) block.must_see.join(passed_on_);
  if (releases(order)) passed_on_.join(block.must_see);
}

/// Whether the block's fences could have come before all others, with the same run so far. They
/// could if nothing before them touched what anything after a fence has touched.
///
/// For example, each block stores its sum, fences, and counts itself. The last one to count then
/// reads the sums with no second fence. Its fence ran last, yet it might as well have run first.
bool fence_order::may_go_first(const block_fences& block) const {
  const allocations_used& before = block.before_fences;
  return !block.has_acquired && (before.read & after_fences_.written) == 0 &&
         (before.written & (after_fences_.read | after_fences_.written)) == 0;
}

bool fence_order::covers(const vector_clock& clock, access_stamp stamp) const {
  return clock.covers(order_.block_at(stamp.time()), stamp.thread(), stamp.time());
}

bool fence_order::precedes(access_stamp earlier, const warp_view& warp) const {
  if (!has_fences_) return false;
  const block_fences& block = blocks_[warp.block->slot];
  return covers(went_first_, earlier) ||
         covers(may_go_first(block) ? block.fenced : block.must_see, earlier);
}

void fence_order::add_miss(const warp_view& warp) {
  if (!has_fences_) return;
  const block_fences& block = blocks_[warp.block->slot];
  if (may_go_first(block) && !block.must_see.is_same(block.fenced)) went_first_.join(block.fenced);
}

}  // namespace scanlab::emulator
