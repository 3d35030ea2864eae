#include "verify/emulator/checkers/stale_notes.hpp"

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/library_exceptions.hpp"
#include "verify/emulator/checkers/text.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::size_t remembered_stale_loads = 16;

std::uint64_t warp_in_grid(const warp_view& warp) {
  return warp.block->linear * max_block_warps + warp.index;
}

}  // namespace

void stale_notes::begin_launch() {
  loads_.clear();
  faults_before_ = faults_seen();
}

void stale_notes::add(const warp_view& warp, const memory_access& load, unsigned lane) {
  if (is_library_code(*warp.block->launch->kernel, *load.instruction)) return;
  if (loads_.size() == remembered_stale_loads) loads_.erase(loads_.begin());
  loads_.push_back({load.instruction, *load.allocation, load.addresses[lane], load.size,
                    warp_in_grid(warp), lane, thread_of(warp, lane)});
}

void stale_notes::forget(const warp_view& warp, const memory_access& read) {
  const std::uint64_t reader = warp_in_grid(warp);
  std::erase_if(loads_, [&](const stale_load& load) {
    return load.warp == reader && has_lane(read.lanes, load.lane) &&
           read.addresses[load.lane] == load.address;
  });
}

/// Repeats included, since a fault of an earlier launch may meet its first old value in this one.
std::uint64_t stale_notes::faults_seen() const {
  std::uint64_t count = 0;
  for (const finding& found : log_.findings()) count += is_fault(found.kind) ? found.count : 0;
  return count;
}

bool stale_notes::end_launch(const launch_view& launch) {
  if (loads_.empty()) return false;
  if (faults_seen() > faults_before_) {
    for (const stale_load& load : loads_) log_.add(explain(load, launch));
  }
  return true;
}

finding stale_notes::explain(const stale_load& load, const launch_view& launch) {
  const memory_place place = global_place(load.allocation, load.address, load.size, &launch);
  const std::string action =
      formatted("reads {}, and gets the value from before the last store", item_name(place));
  return {.kind = finding_kind::stale_read,
          .kernel = short_name(launch.kernel->name),
          .memory = place,
          .steps = {step_of(load.who, *load.instruction, action)},
          .why =
              "Nothing orders that store before this load, so a GPU may return the old value. The "
              "emulator does so on purpose, to show what can go wrong.",
          .mend =
              "If the load needs the new value, put a barrier between the two, or a flag with a "
              "fence on each side. With --no-stale-reads, every load sees the latest store."};
}

}  // namespace scanlab::emulator
