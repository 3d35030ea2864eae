#include "verify/emulator/checkers/flag_traffic.hpp"

#include <algorithm>
#include <utility>

namespace scanlab::emulator {

void flag_traffic::begin_launch() {
  locations_ = decltype(locations_)();
  last_atomics_ = decltype(last_atomics_)();
  observations_.clear();
}

void flag_traffic::begin_block(const block_view& block) {
  observations_.resize(std::max<std::size_t>(observations_.size(), block.slot + 1));
  observations_[block.slot] = block_observations();
}

const flag_traffic::location_state* flag_traffic::state_at(const flag_access& access) const {
  const auto entry = locations_.find(access.location);
  const bool holds = entry != locations_.end() && entry->second.write == access.last_write;
  return holds ? &entry->second : nullptr;
}

void flag_traffic::collect(const flag_access& read, bool stale) {
  const location_state* state = state_at(read);
  if (state == nullptr) return;
  const publication& seen = stale ? state->previous : state->current;
  const bool own_block = seen.block == block_number(read.warp);
  order_.acquire(read.warp, read.lane, read.access, own_block ? seen.clocks.block : vector_clock(),
                 seen.clocks.device);
}

/// Another block speaks as one. In the reader's own block each thread speaks for itself.
std::uint64_t flag_traffic::writer_of(access_stamp stamp, const warp_view& reader) const {
  const std::uint64_t block = order_.block_at(stamp.time());
  return block * max_block_threads + (block == block_number(reader) ? stamp.thread() : 0);
}

void flag_traffic::observe(const flag_access& read, bool stale) {
  block_observations& block = observations_[read.warp.block->slot];
  if (has_observed(read.warp, read.location, read.last_write)) return;
  const location_state* state = state_at(read);
  const observation seen{read.last_write, read.stamp, read.location,
                         state != nullptr ? state->current.clocks.block : vector_clock()};
  if (!stale) block.by_location[read.location] = seen;
  observation& newest = block.by_writer[writer_of(read.last_write, read.warp)];
  if (newest.write < seen.write) newest = seen;
}

void flag_traffic::publish(const flag_access& write) {
  const std::uint32_t block = block_number(write.warp);
  publication made{block, order_.release(write.warp, write.lane, write.access)};
  const bool is_atomic = write.access.kind == access_kind::atomic;
  if (is_atomic && write.access.space == state_space::global &&
      write.lane == first_lane(write.access.writing)) {
    last_atomics_[block] = {write.stamp, write.location, made.clocks.block};
  }

  const location_state* state = state_at(write);
  if (state == nullptr && made.clocks.empty()) return;
  publication replaced = state != nullptr ? state->current : publication();
  // A read-modify-write continues a chain of releases, and so does the releasing thread itself.
  const bool same_block = replaced.block == block;
  if (is_atomic || (same_block && write.last_write.thread() == write.stamp.thread())) {
    if (same_block) made.clocks.block.join(replaced.clocks.block);
    made.clocks.device.join(replaced.clocks.device);
  }
  locations_[write.location] = {write.stamp, std::move(made), std::move(replaced)};
}

bool flag_traffic::has_observed(const warp_view& warp, std::uint64_t location,
                                access_stamp write) const {
  const auto& seen = observations_[warp.block->slot].by_location;
  const auto entry = seen.find(location);
  return entry != seen.end() && entry->second.write == write;
}

std::optional<flag_signal> flag_traffic::signal_after(access_stamp earlier,
                                                      const warp_view& warp) const {
  const block_observations& block = observations_[warp.block->slot];
  const std::uint32_t writer = order_.block_at(earlier.time());
  const auto direct = block.by_writer.find(writer_of(earlier, warp));
  if (direct != block.by_writer.end() && direct->second.write.time() > earlier.time()) {
    const observation& seen = direct->second;
    return flag_signal{seen.write, seen.read, seen.location,
                       seen.released.covers(writer, earlier.thread(), earlier.time())};
  }
  const auto atomic = last_atomics_.find(writer);
  if (writer == block_number(warp) || atomic == last_atomics_.end() ||
      atomic->second.write.time() <= earlier.time()) {
    return std::nullopt;
  }
  const auto chained = block.by_location.find(atomic->second.location);
  if (chained == block.by_location.end()) return std::nullopt;
  return flag_signal{atomic->second.write, chained->second.read, atomic->second.location,
                     atomic->second.released.covers(writer, earlier.thread(), earlier.time())};
}

}  // namespace scanlab::emulator
