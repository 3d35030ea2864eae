// A launch, its blocks and their warps, as observers and scheduling strategies see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "verify/emulator/machine/kernel.hpp"
#include "verify/emulator/machine/options.hpp"

namespace scanlab::emulator {

inline constexpr unsigned max_block_threads = 1024;
inline constexpr unsigned max_block_warps = max_block_threads / warp_size;

inline constexpr dimensions largest_block{max_block_threads, max_block_threads, 64};
inline constexpr dimensions largest_grid{INT32_MAX, UINT16_MAX, UINT16_MAX};

/// Each side is from 1 to that of `most`.
constexpr bool within(const dimensions& shape, const dimensions& most) {
  return shape.x >= 1 && shape.y >= 1 && shape.z >= 1 && shape.x <= most.x && shape.y <= most.y &&
         shape.z <= most.z;
}

struct launch_shape {
  dimensions grid;
  dimensions block;
  std::uint32_t dynamic_shared_bytes = 0;
  bool cooperative = false;  ///< Every block is resident at once, under any schedule.
};

/// How far a launch got before it gave the host's thread back.
enum class launch_progress : std::uint8_t {
  finished,
  waiting,  ///< It ran, and now every thread waits for something outside it, or for nothing.
  stuck,    ///< The same, and it could not run at all.
  busy,     ///< It runs on and on, and may be polling.
};

struct launch_view {
  const ptx_kernel* kernel = nullptr;
  launch_shape shape;
  std::span<const std::byte> parameters;
  machine_options options;
  std::uint32_t warps_per_block = 0;
  std::uint32_t shared_bytes = 0;  ///< A block's whole shared memory, red zones included.
  std::uint32_t max_resident = 0;  ///< No more blocks than this are ever resident at once.
};

struct warp_view;

struct block_view {
  const launch_view* launch = nullptr;
  std::uint64_t linear = 0;  ///< blockIdx, with x running fastest.
  dimensions index;
  /// Below `launch_view::max_resident`, unique among resident blocks, and used again by a later
  /// block.
  std::uint32_t slot = 0;
  std::span<std::byte> shared;
  std::span<const warp_view* const> warps;
};

struct warp_view {
  const block_view* block = nullptr;
  std::uint32_t index = 0;  ///< In its block: lane l is thread 32 * index + l.
  std::uint32_t slot = 0;   ///< block->slot * warps_per_block + index.
  lane_mask alive = 0;      ///< The lanes that exist and have not exited.
  /// The instruction being run; between turns, the one that will run next.
  const ptx_instruction* next = nullptr;
  /// An observer adds one for as long as it wants `on_instruction` for this warp. It starts at 0.
  mutable std::uint32_t watchers = 0;
  std::byte* registers = nullptr;
  per_lane<std::uint32_t> frame{};  ///< The local address of each lane's current stack frame.

  /// A lane's value of a register, a predicate (0 or 1) or a constant, zero-extended.
  [[nodiscard]] std::uint64_t value(const ptx_operand& operand, unsigned lane) const;
  /// The lanes in which a predicate operand is true, its negation applied.
  [[nodiscard]] lane_mask truth(const ptx_operand& predicate) const;
};

/// Names a thread after its launch has ended.
struct thread_id {
  dimensions block{0, 0, 0};
  dimensions thread{0, 0, 0};
};

thread_id thread_of(const warp_view& warp, unsigned lane);
/// "thread (3,0,0) of block (1,0,0)".
std::string describe(const thread_id& id);

}  // namespace scanlab::emulator
