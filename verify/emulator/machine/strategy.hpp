// Every choice that a GPU is free to make, behind one interface: which block starts next and when,
// which warp runs next and for how long. The named schedules are strategies; so is a search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "verify/emulator/machine/launch.hpp"

namespace scanlab::emulator {

/// What there is to choose from. Warps that wait at a barrier, or spin on memory that has not
/// changed, are not runnable.
struct schedule_choices {
  std::span<const warp_view* const> runnable;
  std::uint32_t resident_blocks = 0;
  std::uint64_t started_blocks = 0;
};

struct warp_turn {
  std::size_t warp = 0;     ///< An index into `schedule_choices::runnable`.
  std::uint32_t steps = 1;  ///< At most this many instructions; the warp may block sooner.
  /// Also stop before any `synchronising` instruction but the first instruction of the turn.
  bool stop_before_synchronising = false;
};

class schedule_strategy {
 public:
  schedule_strategy() = default;
  schedule_strategy(const schedule_strategy&) = delete;
  schedule_strategy& operator=(const schedule_strategy&) = delete;
  virtual ~schedule_strategy() = default;

  virtual void begin(const launch_view& launch) = 0;
  /// Whether a block is to start now. Asked before every turn while blocks remain and there is
  /// room. To decline when nothing is runnable is to declare a hang.
  virtual bool admits_block(const schedule_choices& /*choices*/) { return true; }
  /// The linear index of the block that was admitted, each exactly once.
  virtual std::uint64_t next_block(const schedule_choices& choices) {
    return choices.started_blocks;
  }
  /// Asked only when some warp is runnable.
  virtual warp_turn next_turn(const schedule_choices& choices) = 0;
};

std::unique_ptr<schedule_strategy> make_strategy(schedule_kind schedule);

}  // namespace scanlab::emulator
