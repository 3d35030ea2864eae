#include "verify/emulator/checkers/flag_traffic.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/checkers/access_history.hpp"

namespace scanlab::emulator {

void flag_traffic::begin_launch() {
  locations_ = decltype(locations_)();
  last_atomics_ = decltype(last_atomics_)();
  global_flags_ = decltype(global_flags_)();
  observations_.clear();
}

void flag_traffic::begin_block(const block_view& block) {
  observations_.resize(std::max<std::size_t>(observations_.size(), block.slot + 1));
  observations_[block.slot] = block_observations();
}

const flag_traffic::location_state* flag_traffic::state_at(const flag_write& write) const {
  const auto entry = locations_.find(write.location);
  const bool holds = entry != locations_.end() && entry->second.write == write.stamp;
  return holds ? &entry->second : nullptr;
}

void flag_traffic::collect(const flag_access& read, const flag_write& seen, bool stale) {
  const location_state* state = state_at(seen);
  if (state == nullptr) return;
  const publication& news = stale ? state->previous : state->current;
  const bool own_block = news.block == block_number(read.warp);
  order_.acquire(read.warp, read.lane, read.access, own_block ? news.clocks.block : vector_clock(),
                 news.clocks.device);
}

/// Another block speaks as one. In the reader's own block each thread speaks for itself.
std::uint64_t flag_traffic::writer_of(access_stamp stamp, const warp_view& reader) const {
  const std::uint64_t block = order_.block_at(stamp.time());
  return block * max_block_threads + (block == block_number(reader) ? stamp.thread() : 0);
}

void flag_traffic::observe(const flag_access& read, const flag_write& seen, bool stale) {
  block_observations& block = observations_[read.warp.block->slot];
  const flag_read look{read.stamp, seen.location, ++turns_, stale};
  const std::uint32_t thread = read.stamp.thread();
  if (thread >= block.by_thread.size()) block.by_thread.resize(thread + 1);
  block.by_thread[thread] = look;
  if (has_observed(read.warp, seen.location, seen.stamp)) return;
  const location_state* state = state_at(seen);
  const observation made{seen.stamp, look,
                         state != nullptr ? state->current.clocks : scoped_clocks()};
  if (!stale) block.by_location[seen.location] = made;
  observation& newest = block.by_writer[writer_of(seen.stamp, read.warp)];
  if (newest.write < made.write || (newest.write == made.write && !stale)) newest = made;
}

void flag_traffic::publish(const flag_access& write, std::span<const flag_write> replaced) {
  const std::uint32_t block = block_number(write.warp);
  publication made{block, order_.release(write.warp, write.lane, write.access)};
  const bool is_atomic = write.access.kind == access_kind::atomic;
  if (is_atomic && write.access.space == state_space::global &&
      write.lane == first_lane(write.access.writing)) {
    last_atomics_[block] = {write.stamp, write.location, ++turns_, made.clocks};
  }

  const publication* previous = nullptr;
  for (const flag_write& old : replaced) {
    const location_state* state = state_at(old);
    if (state == nullptr) continue;
    previous = &state->current;
    // A read-modify-write continues a chain of releases, and so does the releasing thread itself.
    const bool same_block = previous->block == block;
    if (is_atomic || (same_block && old.stamp.thread() == write.stamp.thread())) {
      if (same_block) made.clocks.block.join(previous->clocks.block);
      made.clocks.device.join(previous->clocks.device);
    }
  }
  if (previous == nullptr && made.clocks.empty()) return;
  locations_[write.location] = {write.stamp, std::move(made),
                                previous != nullptr ? *previous : publication()};
}

void flag_traffic::mark_flag(const warp_view& warp, std::uint64_t location) {
  (is_shared_location(location) ? observations_[warp.block->slot].shared_flags : global_flags_)
      .insert(location);
}

bool flag_traffic::is_flag(const warp_view& warp, std::uint64_t location) const {
  return (is_shared_location(location) ? observations_[warp.block->slot].shared_flags
                                       : global_flags_)
      .contains(location);
}

bool flag_traffic::has_observed(const warp_view& warp, std::uint64_t location,
                                access_stamp write) const {
  const auto& seen = observations_[warp.block->slot].by_location;
  const auto entry = seen.find(location);
  return entry != seen.end() && entry->second.write == write;
}

flag_signal flag_traffic::signal_of(access_stamp earlier, const observation& seen,
                                    std::uint64_t turn, const warp_view& warp,
                                    unsigned lane) const {
  const auto is_in = [&](const vector_clock& clock) {
    return clock.covers(order_.block_at(earlier.time()), earlier.thread(), earlier.time());
  };
  const auto saw_it = [&](const flag_read& read) { return !read.stale && read.turn >= turn; };
  const bool wide = is_in(seen.released.device);
  flag_signal signal{.write = seen.write,
                     .read = seen.read.stamp,
                     .location = seen.read.location,
                     .had_release = wide || is_in(seen.released.block),
                     .had_wide_release = wide,
                     .reached = saw_it(seen.read) && seen.read.stamp < order_.last_barrier(warp)};
  const std::vector<flag_read>& reads = observations_[warp.block->slot].by_thread;
  const std::uint32_t thread = thread_in_block(warp, lane);
  if (thread < reads.size() && reads[thread].location == signal.location) {
    signal.read = reads[thread].stamp;
    signal.reached = signal.reached || saw_it(reads[thread]);
  }
  return signal;
}

std::optional<flag_signal> flag_traffic::signal_after(access_stamp earlier, const warp_view& warp,
                                                      unsigned lane) const {
  const block_observations& block = observations_[warp.block->slot];
  const std::uint32_t writer = order_.block_at(earlier.time());
  // In a block, the writer's newest write that some thread has seen is often only a counter. The
  // flag that this very thread read last says more.
  const std::uint32_t thread = thread_in_block(warp, lane);
  if (writer == block_number(warp) && thread < block.by_thread.size()) {
    const auto own = block.by_location.find(block.by_thread[thread].location);
    if (own != block.by_location.end() && own->second.write.time() > earlier.time() &&
        writer_of(own->second.write, warp) == writer_of(earlier, warp)) {
      return signal_of(earlier, own->second, own->second.read.turn, warp, lane);
    }
  }
  const auto direct = block.by_writer.find(writer_of(earlier, warp));
  if (direct != block.by_writer.end() && direct->second.write.time() > earlier.time()) {
    return signal_of(earlier, direct->second, direct->second.read.turn, warp, lane);
  }
  const auto entry = last_atomics_.find(writer);
  if (writer == block_number(warp) || entry == last_atomics_.end()) return std::nullopt;
  const last_atomic& atomic = entry->second;
  const auto chained = block.by_location.find(atomic.location);
  if (atomic.write.time() <= earlier.time() || chained == block.by_location.end())
    return std::nullopt;
  return signal_of(earlier, {atomic.write, chained->second.read, atomic.released}, atomic.turn,
                   warp, lane);
}

}  // namespace scanlab::emulator
