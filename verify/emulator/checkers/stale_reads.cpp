#include "verify/emulator/checkers/stale_reads.hpp"

#include <algorithm>

#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

std::uint64_t filter_bit(const device_allocation& allocation) {
  return std::uint64_t{1} << allocation.serial % 64;
}

}  // namespace

void stale_reads::mark_first_store(device_address address) {
  if (enabled_) slot(address).is_first = true;
}

void stale_reads::on_launch_begin(const launch_view& launch) {
  if (order_.restarted()) stores_.clear();
  if (enabled_) stores_.resize(remembered_words);
  unfenced_.clear();
  written_ = 0;
  random_ = random_bits(launch.options.seed);
}

void stale_reads::on_access(const warp_view& warp, const memory_access& access) {
  stale_lanes_ = unset_lanes_ = 0;
  if (!enabled_ || access.space != state_space::global) return;
  if (access.kind == access_kind::store) return remember(warp, access);
  if ((written_ & filter_bit(*access.allocation)) == 0) return;
  if (access.kind == access_kind::load && !access.asynchronous) {
    return choose_stale_lanes(warp, access);
  }
  for (const unsigned lane : each_lane(access.lanes)) reveal(access.addresses[lane], access.size);
}

void stale_reads::remember(const warp_view& warp, const memory_access& store) {
  written_ |= filter_bit(*store.allocation);
  const bool strong = store.order != memory_order::weak;
  const access_stamp now(order_.now(warp), 0, true, strong);
  const auto piece = static_cast<std::uint8_t>(std::min(store.size, word_bytes));
  for (const unsigned lane : each_lane(store.lanes)) {
    const access_stamp stamp = now.by(thread_in_block(warp, lane));
    for (std::uint32_t offset = 0; offset < store.size; offset += word_bytes) {
      const device_address address = store.addresses[lane] + offset;
      const auto before = static_cast<std::uint32_t>(load_bytes(store.data[lane] + offset, piece));
      slot(address) = {address, stamp, before, piece};
      if (strong) unfenced_.push_back({address, stamp});
    }
  }
  for (; unfenced_.size() > remembered_strong_stores; unfenced_.pop_front()) {
    recent_store& oldest = slot(unfenced_.front().address);
    if (oldest.stamp == unfenced_.front().stamp) oldest = {};
  }
}

void stale_reads::choose_stale_lanes(const warp_view& warp, const memory_access& load) {
  lane_mask candidates = 0;
  for (const unsigned lane : each_lane(load.lanes)) {
    if (may_miss(warp, load, lane)) candidates |= lane_bit(lane);
  }
  // One toss for all, so that lanes which read one place agree, as they do on a GPU.
  if (candidates != 0 && random_.below(2) != 0) stale_lanes_ = candidates;
  for (const unsigned lane : each_lane(stale_lanes_)) {
    if (slot(load.addresses[lane]).is_first) unset_lanes_ |= lane_bit(lane);
  }
}

/// Whether one store wrote all the bytes, and the lane need not see it.
bool stale_reads::may_miss(const warp_view& warp, const memory_access& load, unsigned lane) {
  const device_address first = load.addresses[lane];
  const recent_store& store = slot(first);
  if (store.stamp < order_.launch_start()) return false;
  for (std::uint32_t offset = 0; offset < load.size; offset += word_bytes) {
    const recent_store& word = slot(first + offset);
    if (word.address != first + offset || word.stamp != store.stamp ||
        word.size != std::min(load.size, word_bytes)) {
      return false;
    }
  }
  if (order_.precedes(store.stamp, warp, lane)) return false;
  if (load.order == memory_order::weak) return true;  // A race, whatever the writer did next.
  const bool same_block = order_.block_at(store.stamp.time()) == block_number(warp);
  return store.fenced < (same_block ? visible_to::block : visible_to::device);
}

void stale_reads::substitute_load(const warp_view& warp, const memory_access& access,
                                  std::span<std::byte> values) {
  if (access.space != state_space::global || (written_ & filter_bit(*access.allocation)) == 0) {
    return;
  }
  for (const unsigned lane : each_lane(stale_lanes_)) {
    for (std::uint32_t offset = 0; offset < access.size; offset += word_bytes) {
      const recent_store& store = slot(access.addresses[lane] + offset);
      store_bytes(&values[lane * access.size + offset], store.before, store.size);
    }
  }
  // Having seen a store, no thread may see the value before it again. Its own thread sees it early.
  for (const unsigned lane : each_lane(access.lanes & ~stale_lanes_)) {
    const access_stamp last = slot(access.addresses[lane]).stamp;
    const bool is_own = last >= order_.launch_start() && access.size <= word_bytes &&
                        last.thread() == thread_in_block(warp, lane) &&
                        order_.block_at(last.time()) == block_number(warp);
    if (!is_own) reveal(access.addresses[lane], access.size);
  }
}

void stale_reads::reveal(device_address address, std::uint32_t size) {
  for (std::uint32_t offset = 0; offset < size; offset += word_bytes) {
    recent_store& store = slot(address + offset);
    if (store.address / word_bytes == (address + offset) / word_bytes) store = {};
  }
}

void stale_reads::on_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) {
  if (fence.order != memory_order::seq_cst) return;
  const bool wide = fence.scope != thread_scope::block;
  std::erase_if(unfenced_, [&](const strong_store& listed) {
    recent_store& store = slot(listed.address);
    if (store.stamp != listed.stamp) return true;
    for (const unsigned lane : each_lane(lanes)) {
      if (!order_.precedes(store.stamp, warp, lane)) continue;
      const bool same_block = order_.block_at(store.stamp.time()) == block_number(warp);
      store.fenced = wide || !same_block ? visible_to::device : visible_to::block;
      break;
    }
    return store.fenced == visible_to::device;
  });
}

}  // namespace scanlab::emulator
