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
  if (enabled_) stores_[slot_of(address)].is_first = true;
}

void stale_reads::on_launch_begin(const launch_view& launch) {
  if (order_.restarted()) stores_.clear();
  if (!enabled_) return;
  stores_.resize(remembered_words);
  written_ = 0;
  holding_flags_.clear();
  fences_.begin_launch(*launch.kernel);
  notes_.begin_launch();
  random_ = random_bits(launch.options.seed ^ random_bits(launches_++).next());
}

/// The host, or another launch, may have seen the stores or written over them.
void stale_reads::on_launch_resume(const launch_view& /*launch*/) {
  std::ranges::fill(stores_, recent_store{});
}

void stale_reads::on_launch_end(const launch_view& launch, bool /*completed*/) {
  if (enabled_ && notes_.end_launch(launch) && hooks_.kept_old_value) hooks_.kept_old_value();
}

void stale_reads::on_block_begin(const block_view& block) {
  if (enabled_) fences_.begin_block(block);
}

void stale_reads::on_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) {
  if (enabled_) fences_.add_fence(warp, fence, lanes);
}

void stale_reads::on_access(const warp_view& warp, const memory_access& access) {
  stale_lanes_ = unset_lanes_ = 0;
  if (!enabled_ || access.space != state_space::global) return;
  if (access.kind != access_kind::load && access.order != memory_order::weak) {
    holding_flags_.insert(access.allocation->serial);
  }
  if (access.kind == access_kind::store) {
    remember(warp, access);
  } else if ((written_ & filter_bit(*access.allocation)) != 0) {
    notes_.read_again(warp, access);
    access.kind == access_kind::load && !access.asynchronous ? serve(warp, access) : reveal(access);
  }
  fences_.add_access(warp, access);
}

void stale_reads::remember(const warp_view& warp, const memory_access& store) {
  written_ |= filter_bit(*store.allocation);
  const access_stamp now(order_.now(warp), 0, true, store.order != memory_order::weak);
  const access_stamp first = now.by(thread_in_block(warp, 0));
  const auto piece = static_cast<std::uint8_t>(std::min(store.size, word_bytes));
  for (const unsigned lane : each_lane(store.lanes)) {
    const access_stamp stamp = now.by(thread_in_block(warp, lane));
    for (std::uint32_t offset = 0; offset < store.size; offset += word_bytes) {
      const device_address address = store.addresses[lane] + offset;
      recent_store& slot = stores_[slot_of(address)];
      // If a lower lane stores here too, memory still holds the value from before both stores.
      const bool is_second = slot.address == address && slot.stamp >= first && slot.stamp < stamp;
      const auto before = static_cast<std::uint32_t>(load_bytes(store.data[lane] + offset, piece));
      // Field by field: to copy a whole struct that was just put together stalls the processor.
      slot.address = address;
      slot.stamp = stamp;
      slot.before = before;
      slot.size = is_second ? std::uint8_t{0} : piece;
      slot.readers = 0;
      slot.is_first = false;
    }
  }
}

/// Whether this launch has stored to the word, and some thread may not have seen that yet.
bool stale_reads::is_missable(device_address address) const {
  const recent_store& store = stores_[slot_of(address)];
  return store.address / word_bytes == address / word_bytes && store.size != 0 &&
         store.stamp >= order_.launch_start();
}

bool stale_reads::must_see(std::size_t slot, const warp_view& warp, unsigned lane) const {
  const auto precedes = [&](access_stamp earlier) {
    return order_.precedes(earlier, warp, lane) || fences_.precedes(earlier, warp);
  };
  const recent_store& store = stores_[slot];
  return precedes(store.stamp) ||
         (store.readers != 0 &&
          std::ranges::any_of(std::span(readers_[slot]).first(store.readers), precedes));
}

/// Whether one store wrote all the bytes, and the lane need not see it.
bool stale_reads::may_miss(const warp_view& warp, const memory_access& load, unsigned lane) const {
  const access_stamp stamp = stores_[slot_of(load.addresses[lane])].stamp;
  for (std::uint32_t offset = 0; offset < load.size; offset += word_bytes) {
    const device_address address = load.addresses[lane] + offset;
    const recent_store& word = stores_[slot_of(address)];
    if (!is_missable(address) || word.address != address || word.stamp != stamp ||
        word.size != std::min(load.size, word_bytes) || must_see(slot_of(address), warp, lane)) {
      return false;
    }
  }
  // A plain store over a flag erases what the flag had published, so the old flag cannot be given.
  return load.order == memory_order::weak || stamp.strong() ||
         !holding_flags_.contains(load.allocation->serial);
}

/// Decides for each lane whether it sees the last store.
void stale_reads::serve(const warp_view& warp, const memory_access& load) {
  lane_mask unordered = 0;
  for (const unsigned lane : each_lane(load.lanes)) {
    for (std::uint32_t offset = 0; offset < load.size; offset += word_bytes) {
      const device_address address = load.addresses[lane] + offset;
      if (is_missable(address) && !order_.precedes(stores_[slot_of(address)].stamp, warp, lane)) {
        unordered |= lane_bit(lane);
      }
    }
  }
  lane_mask candidates = 0;
  for (const unsigned lane : each_lane(unordered)) {
    if (may_miss(warp, load, lane)) candidates |= lane_bit(lane);
  }
  // One choice for all, so that lanes which read one place agree, as they do on a GPU.
  if (candidates != 0 &&
      (hooks_.takes_old_value ? hooks_.takes_old_value(warp, load) : random_.below(2) != 0)) {
    miss(warp, load, candidates);
  }
  for (const unsigned lane : each_lane(unordered & ~stale_lanes_)) {
    for (std::uint32_t offset = 0; offset < load.size; offset += word_bytes) {
      const device_address address = load.addresses[lane] + offset;
      if (is_missable(address)) add_reader(slot_of(address), warp, lane);
    }
  }
}

void stale_reads::miss(const warp_view& warp, const memory_access& load, lane_mask lanes) {
  stale_lanes_ = lanes;
  for (const unsigned lane : each_lane(lanes)) {
    if (stores_[slot_of(load.addresses[lane])].is_first) unset_lanes_ |= lane_bit(lane);
  }
  fences_.add_miss(warp);
  notes_.add(warp, load, first_lane(lanes));
}

void stale_reads::add_reader(std::size_t slot, const warp_view& warp, unsigned lane) {
  readers_.resize(remembered_words);
  recent_store& store = stores_[slot];
  const auto is_earlier = [&](access_stamp read) { return order_.precedes(read, warp, lane); };
  if (std::ranges::any_of(std::span(readers_[slot]).first(store.readers), is_earlier)) return;
  if (store.readers == remembered_readers) {
    store.size = 0;
  } else {
    readers_[slot][store.readers++] =
        access_stamp(order_.now(warp)).by(thread_in_block(warp, lane));
  }
}

/// An atomic, or a copy, sees the last store, and from then on every thread does.
void stale_reads::reveal(const memory_access& access) {
  for (const unsigned lane : each_lane(access.lanes)) {
    for (std::uint32_t offset = 0; offset < access.size; offset += word_bytes) {
      const device_address address = access.addresses[lane] + offset;
      if (is_missable(address)) stores_[slot_of(address)].size = 0;
    }
  }
}

void stale_reads::substitute_load(const warp_view& /*warp*/, const memory_access& access,
                                  std::span<std::byte> values) {
  for (const unsigned lane : each_lane(stale_lanes_)) {
    for (std::uint32_t offset = 0; offset < access.size; offset += word_bytes) {
      store_bytes(&values[lane * access.size + offset],
                  stores_[slot_of(access.addresses[lane] + offset)].before,
                  std::min(access.size, word_bytes));
    }
  }
}

}  // namespace scanlab::emulator
