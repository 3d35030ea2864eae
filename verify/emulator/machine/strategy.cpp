// The three named schedules. All of them pick warps and the lengths of their turns by the seed.
#include "verify/emulator/machine/strategy.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "verify/emulator/machine/random_bits.hpp"

namespace scanlab::emulator {
namespace {

/// Starts blocks in rising order. A few run at a time, which is kind to the host's cache, and more
/// are let in when those get nowhere. So a kernel hangs only if it would with the device full.
class rising_schedule : public schedule_strategy {
 public:
  void begin(const launch_view& launch) override {
    constexpr u32 fewest_active = 2;
    constexpr u32 choices_of_active = 7;
    random_ = random_bits(launch.options.seed);
    active_blocks_ = fewest_active + random_.below(choices_of_active);
  }

  bool admits_block(const schedule_choices& choices) override {
    if (choices.resident_blocks >= active_blocks_ && !stuck(choices)) return false;
    turns_waited_ = 0;
    return true;
  }

  warp_turn next_turn(const schedule_choices& choices) override {
    constexpr u32 longest_turn_log2 = 9;
    ++turns_waited_;
    return {.warp = random_.below(choices.runnable.size()),
            .steps = 1U << random_.below(longest_turn_log2 + 1),
            .stop_before_synchronising = random_.below(2) == 0};
  }

 protected:
  /// Not every spin is recognised, so a long wait counts too.
  [[nodiscard]] virtual bool stuck(const schedule_choices& choices) const {
    constexpr u32 patience = 2048;
    return choices.runnable.empty() || turns_waited_ > patience;
  }

  random_bits random_;
  u32 active_blocks_ = 0;
  u32 turns_waited_ = 0;
};

/// A seeded permutation of [0, size) that needs no table, as a grid may have billions of blocks.
class permutation {
 public:
  permutation() = default;
  permutation(u64 size, u64 seed) : size_(size), seed_(seed), bits_(std::bit_width(size - 1)) {}

  /// Permutes the next power of two, and walks the cycle until it is back within the size.
  u64 operator()(u64 index) const {
    constexpr int rounds = 3;
    do {
      random_bits keys(seed_);
      for (int round = 0; round < rounds; ++round) {
        index = (index * (keys.next() | 1U) + (keys.next() >> 1U)) & low_bits(bits_);
        index ^= index >> (bits_ / 2 + 1);
      }
    } while (index >= size_);
    return index;
  }

 private:
  u64 size_ = 1;
  u64 seed_ = 0;
  unsigned bits_ = 0;
};

/// Starts blocks in any order, and lets in no more than a few however long they wait.
class shuffled_schedule final : public rising_schedule {
 public:
  void begin(const launch_view& launch) override {
    constexpr u64 fewest_resident = 2;
    constexpr u32 choices_of_resident = 3;
    rising_schedule::begin(launch);
    blocks_ = launch.shape.grid.count();
    first_comes_last_ = false;
    order_ = permutation(blocks_, random_.next());
    resident_ = fewest_resident + random_.below(choices_of_resident);
    resident_ = std::max(fewest_resident, std::min(resident_, blocks_ - 1));
    if (launch.shape.cooperative) resident_ = blocks_;
  }

  bool admits_block(const schedule_choices& choices) override {
    return choices.resident_blocks < resident_;
  }

  u64 next_block(const schedule_choices& choices) override {
    const u64 position = choices.started_blocks;
    const u64 block = order_(position);
    // Block 0 is never among the first, so that a kernel which counts on it is caught by any seed.
    if (block == 0 && position < resident_ && resident_ < blocks_) {
      first_comes_last_ = true;
      return order_(blocks_ - 1);
    }
    return first_comes_last_ && position == blocks_ - 1 ? 0 : block;
  }

 private:
  u64 blocks_ = 0;
  u64 resident_ = 0;
  permutation order_;
  bool first_comes_last_ = false;
};

/// Holds some blocks back just before they publish something, for as long as anything else can
/// run or start. Their successors pile up behind them, so a look-back must go a long way.
class stalling_schedule final : public rising_schedule {
 public:
  void begin(const launch_view& launch) override {
    constexpr u64 early_blocks = 3;
    rising_schedule::begin(launch);
    certain_victim_ = random_.below(std::min(early_blocks, launch.shape.grid.count()));
    blocks_.assign(launch.max_resident, {});
  }

  warp_turn next_turn(const schedule_choices& choices) override {
    if (stuck(choices)) release_youngest(choices);
    warp_turn turn = rising_schedule::next_turn(choices);
    while (held(*choices.runnable[turn.warp]))
      turn.warp = (turn.warp + 1) % choices.runnable.size();

    const warp_view& warp = *choices.runnable[turn.warp];
    block_plan& plan = plan_for(warp);
    if (plan.victim) {
      turn.stop_before_synchronising = true;
      if (takes_ticket(warp, plan)) {
        plan.has_ticket = true;
      } else if (publishes(warp)) {
        --plan.writes_allowed;
      }
    }
    return turn;
  }

 private:
  struct block_plan {
    std::optional<u64> block;
    bool victim = false;
    bool has_ticket = false;
    u32 writes_allowed = 0;
  };

  /// A function of the seed and the block alone, made when one of its warps is first seen.
  block_plan& plan_for(const warp_view& warp) const {
    constexpr u32 one_victim_in = 8;
    const block_view& block = *warp.block;
    block_plan& plan = blocks_[block.slot];
    if (plan.block == block.linear) return plan;
    random_bits dice(random_bits(block.launch->options.seed).next() ^ block.linear);
    const bool certain = block.linear == certain_victim_;
    plan = {.block = block.linear,
            .victim = certain || dice.below(one_victim_in) == 0,
            .writes_allowed = certain ? 0 : dice.below(2)};
    return plan;
  }

  static bool publishes(const warp_view& warp) {
    const ptx_instruction& next = *warp.next;
    return next.synchronising && next.opcode != ptx_opcode::ld && next.space != state_space::shared;
  }

  /// A block's first atomic goes free: held before it takes a tile, a block would hold up nobody.
  static bool takes_ticket(const warp_view& warp, const block_plan& plan) {
    return publishes(warp) && warp.next->opcode == ptx_opcode::atom && !plan.has_ticket;
  }

  [[nodiscard]] bool held(const warp_view& warp) const {
    if (!publishes(warp)) return false;
    const block_plan& plan = plan_for(warp);
    return plan.victim && plan.writes_allowed == 0 && !takes_ticket(warp, plan);
  }

  [[nodiscard]] bool stuck(const schedule_choices& choices) const override {
    return rising_schedule::stuck(choices) ||
           std::ranges::all_of(choices.runnable,
                               [&](const warp_view* warp) { return held(*warp); });
  }

  /// The oldest goes last, so that as many blocks as possible are behind it by then.
  void release_youngest(const schedule_choices& choices) {
    const warp_view* youngest = nullptr;
    for (const warp_view* warp : choices.runnable) {
      if (held(*warp) && (youngest == nullptr || warp->block->linear > youngest->block->linear)) {
        youngest = warp;
      }
    }
    if (youngest != nullptr) plan_for(*youngest).victim = false;
    turns_waited_ = 0;
  }

  u64 certain_victim_ = 0;
  mutable std::vector<block_plan> blocks_;  ///< By slot.
};

}  // namespace

std::unique_ptr<schedule_strategy> make_strategy(schedule_kind schedule) {
  if (schedule == schedule_kind::shuffled) return std::make_unique<shuffled_schedule>();
  if (schedule == schedule_kind::stalling) return std::make_unique<stalling_schedule>();
  return std::make_unique<rising_schedule>();
}

}  // namespace scanlab::emulator
