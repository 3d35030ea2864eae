// Everything that changes while a kernel runs. Observers see the base classes only.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

inline constexpr std::size_t row_bytes = warp_size * sizeof(u32);
inline constexpr unsigned barrier_count = 16;
inline constexpr u32 no_rank = UINT32_MAX;
inline constexpr u32 not_listed = UINT32_MAX;

/// What shared and local memory start as. Zeros would let a kernel that forgets to set them pass.
inline constexpr std::byte unset_byte{0xCD};

/// One register of a warp. It starts a cache line, so that no vector in it straddles two.
struct alignas(64) register_row {
  std::array<std::byte, row_bytes> bytes;
};

enum class path_status : u8 {
  ready,
  deferred,  ///< Ready, but it has run for long, so the other paths of its warp go first.
  at_collective,
  at_barrier,
  parked,  ///< In a spin that cannot end until memory changes.
};

/// Lanes of a warp that are at the same instruction.
struct path {
  const ptx_instruction* at = nullptr;
  lane_mask lanes = 0;
  path_status status = path_status::ready;
  u32 from_rank = 0;  ///< Of the instruction that they ran last.
  u32 awaits = 0;     ///< A collective's members, or a barrier's number.
};

/// The latest round of a spin loop, for one path.
struct spin_watch {
  enum class phase : u8 { counting, recording, parked, woken };

  struct word {
    const std::byte* data;
    u64 value;
    u32 size;
  };

  u32 loop = 0;  ///< 0 while the watch is free.
  lane_mask lanes = 0;
  phase now = phase::counting;
  /// The round met other threads or read the clock, so memory alone does not say how the next goes.
  bool outward = false;
  std::vector<std::byte> state;
  std::vector<word> reads;
  waiter last_read;
};

struct block_state;
struct launch_state;
class block_pool;

struct warp_state : warp_view {
  launch_state* run = nullptr;
  block_state* home = nullptr;

  // The path that is running: `lanes` are at `next`.
  lane_mask lanes = 0;
  u32 from_rank = 0;
  u32 rank_limit = no_rank;  ///< From this rank on, another path has a better claim.
  const ptx_instruction* following = nullptr;  ///< Where the running path goes after `next`.
  u32 recording = 0;                           ///< How many of `spins` are.
  lane_mask carry = 0;
  std::vector<path> others;
  u64 steps_unshared = 0;  ///< For how long ready paths have been kept waiting.

  u32 runnable_index = not_listed;
  bool listed_as_spinning = false;
  std::vector<spin_watch> spins;
  std::array<lane_mask, barrier_count> gathering{};  ///< At a barrier, ahead of their warp.

  std::vector<register_row> register_storage;
  std::vector<std::byte> stack;  ///< Local memory: `stack_stride` bytes for each lane.
  std::size_t stack_stride = 0;
  std::vector<std::vector<u64>> call_stacks;  ///< For each lane; empty before the first call.
};

struct barrier_state {
  u32 warps_arrived = 0;
  u32 warps_expected = 0;  ///< 0 for all that are alive.
  u32 votes = 0;           ///< Of `bar.red`.
  u32 votes_for = 0;
  std::array<lane_mask, max_block_warps> arrived{};
};

struct block_state : block_view {
  u32 live_warps = 0;
  std::vector<warp_state> warp_states;
  std::vector<const warp_view*> warp_views;
  std::vector<std::byte> shared_storage;
  std::array<barrier_state, barrier_count> barriers;
};

struct launch_state : launch_view {
  device_memory* memory = nullptr;
  const std::function<void(std::string_view)>* printer = nullptr;
  std::span<observer* const> observers;
  std::vector<observer*> followers;  ///< Those of them that follow threads.
  bool traces_all_warps = false;
  bool substitutes_loads = false;

  std::vector<const warp_view*> runnable;
  std::vector<warp_state*> spinning;  ///< Those with a parked path.
  const warp_state* running = nullptr;
  block_pool* pool = nullptr;

  u64* runs = nullptr;  ///< Those of the kernel, if they are counted.
  u64 grid_id = 1;
  u64 steps = 0;
  u64 idle_time = 0;        ///< The clock is this plus `steps`.
  bool progressed = false;  ///< Memory or a loop's state changed, or a thread exited.
  bool published = false;   ///< A synchronising write ran, which a parked path may be waiting for.
  device_address grid_workspace = 0;
  /// By rank: the allocation that an instruction used last, and will very likely use again.
  std::array<const device_allocation*, 64> recent_allocations{};
};

/// Blocks' storage, kept from one launch to the next so that a small launch allocates nothing.
class block_pool {
 public:
  std::vector<std::unique_ptr<block_state>> slots;
  bool reusable = false;  ///< Not after a large launch, or one whose blocks stopped half way.
};

/// Every view is of a state. A view is const only to keep observers and strategies out.
inline warp_state& state_of(const warp_view& warp) {
  return const_cast<warp_state&>(static_cast<const warp_state&>(warp));
}

/// Tells the observers that follow threads.
template <class... Parameters, class... Arguments>
void notify(const launch_state& run, void (observer::*event)(Parameters...),
            const Arguments&... arguments) {
  for (observer* listener : run.followers) (listener->*event)(arguments...);
}

template <class... Parameters, class... Arguments>
void notify_all(const launch_state& run, void (observer::*event)(Parameters...),
                const Arguments&... arguments) {
  for (observer* listener : run.observers) (listener->*event)(arguments...);
}

}  // namespace scanlab::emulator
