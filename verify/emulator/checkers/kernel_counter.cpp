#include "verify/emulator/checkers/kernel_counter.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t bank_count = 32;
constexpr std::uint32_t bank_bytes = 4;

/// The distinct numbers among those of one request, which come mostly in rising order.
class number_set {
 public:
  /// True if it is new.
  bool insert(std::uint64_t number) {
    const auto end = numbers_.begin() + size_;
    if (size_ != 0 && number <= largest_ &&
        (number == largest_ || std::find(numbers_.begin(), end, number) != end)) {
      return false;
    }
    largest_ = std::max(largest_, number);
    numbers_[size_++] = number;
    return true;
  }
  [[nodiscard]] std::uint32_t size() const { return size_; }

 private:
  per_lane<std::uint64_t> numbers_;
  std::uint64_t largest_ = 0;
  std::uint32_t size_ = 0;
};

std::uint64_t sectors_touched(const memory_access& access) {
  number_set sectors;
  for (const unsigned lane : each_lane(access.lanes)) {
    sectors.insert(access.addresses[lane] / sector_bytes);
  }
  return sectors.size() * ((access.size + sector_bytes - 1) / sector_bytes);
}

/// Shared memory serves 128 bytes a pass: a whole warp's words, half a warp's 8-byte items or a
/// quarter's 16-byte items. Lanes of one pass that want different words of a bank take turns.
std::uint64_t extra_passes(const memory_access& access) {
  const std::uint32_t item = std::clamp(access.size, bank_bytes, 4 * bank_bytes);
  const std::uint32_t lanes_in_pass = bank_count * bank_bytes / item;
  std::uint64_t extra = 0;
  for (unsigned first = 0; first < warp_size; first += lanes_in_pass) {
    const lane_mask pass = all_lanes >> (warp_size - lanes_in_pass) << first;
    number_set items;
    std::array<std::uint8_t, bank_count> wanted{};
    std::uint8_t turns = 1;
    for (const unsigned lane : each_lane(access.lanes & pass)) {
      const std::uint64_t word = access.addresses[lane] / bank_bytes;
      if (items.insert(word)) turns = std::max(turns, ++wanted[word % bank_count]);
    }
    extra += turns - 1;
  }
  return extra;
}

}  // namespace

std::vector<kernel_counters> kernel_counter::take() {
  by_mangled_name_.clear();
  return std::exchange(kernels_, {});
}

void kernel_counter::on_launch_begin(const launch_view& /*launch*/) {
  launch_ = {.launches = 1};
  publishers_ = decltype(publishers_)();
}

void kernel_counter::on_launch_end(const launch_view& launch, bool /*completed*/) {
  const std::string& name = launch.kernel->name;
  const auto [entry, is_new] = by_mangled_name_.try_emplace(name, kernels_.size());
  if (is_new) kernels_.push_back({.kernel = short_name(name)});
  for (const counter_field& field : counter_fields) {
    std::uint64_t& total = kernels_[entry->second].*field.member;
    const std::uint64_t added = launch_.*field.member;
    total = field.is_maximum ? std::max(total, added) : total + added;
  }
}

void kernel_counter::on_block_begin(const block_view& block) {
  launch_.threads += block.launch->shape.block.count();
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back()->slot + 1));
  for (const warp_view* warp : block.warps) warps_[warp->slot] = warp_tally();
}

void kernel_counter::on_instruction(const warp_view& warp, const ptx_instruction& instruction,
                                    lane_mask present, lane_mask active) {
  ++launch_.warp_instructions;
  launch_.thread_instructions += active == all_lanes ? warp_size : std::popcount(active);
  launch_.longest_warp = std::max(launch_.longest_warp, ++warps_[warp.slot].instructions);
  if (instruction.opcode == ptx_opcode::bra && instruction.guard.is_register()) {
    ++launch_.branches;
    if (active != 0 && active != present) ++launch_.divergent_branches;
  }
}

void kernel_counter::on_access(const warp_view& warp, const memory_access& access) {
  if (access.kind == access_kind::atomic) launch_.atomics += std::popcount(access.lanes);
  if (access.space == state_space::shared) {
    ++launch_.shared_requests;
    launch_.bank_conflicts += extra_passes(access);
  } else if (access.space == state_space::global) {
    const std::uint64_t sectors = sectors_touched(access);
    if (access.kind != access_kind::store) launch_.sectors_read += sectors;
    if (access.kind != access_kind::load) launch_.sectors_written += sectors;
    if (access.order != memory_order::weak) count_look_back(warp, access);
  }
}

/// Blocks are counted and not places, so that a status of several words counts once.
void kernel_counter::count_look_back(const warp_view& warp, const memory_access& access) {
  const std::uint64_t block = warp.block->linear;
  warp_tally& tally = warps_[warp.slot];
  for (const unsigned lane : each_lane(access.lanes)) {
    const device_address address = access.addresses[lane];
    if (access.kind == access_kind::store) publishers_[address] = block;
    if (access.kind != access_kind::load) continue;
    const auto publisher = publishers_.find(address);
    if (publisher == publishers_.end() || publisher->second == block) continue;
    lane_mask& pollers = tally.polled[publisher->second];
    if (!has_lane(pollers, lane)) ++tally.blocks_polled[lane];
    pollers |= lane_bit(lane);
    launch_.look_back_depth = std::max<std::uint64_t>(launch_.look_back_depth, tally.polled.size());
    launch_.look_back_windows =
        std::max<std::uint64_t>(launch_.look_back_windows, tally.blocks_polled[lane]);
  }
}

void kernel_counter::on_barrier_release(const block_view& /*block*/,
                                        const barrier_release& /*release*/) {
  ++launch_.barriers;
}

}  // namespace scanlab::emulator
