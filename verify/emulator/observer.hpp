// The one window into a running kernel. Checkers, counters and tracers derive from observer, and
// the executor knows none of them.
//
// Events are warp-wide: one call covers every lane in a mask. They come on one host thread, in the
// order in which things happen. An observer may throw, which ends the launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "verify/emulator/machine/errors.hpp"
#include "verify/emulator/machine/launch.hpp"
#include "verify/emulator/machine/memory.hpp"

namespace scanlab::emulator {

enum class access_kind : std::uint8_t { load, store, atomic };

/// Lanes of one instruction that touch one space and, in global memory, one allocation. An
/// instruction whose lanes scatter further gives several of these. Lanes at fault are left out.
/// Element i of a vector is at byte i * size_of(type), and belongs to the instruction's i-th
/// destination (a load) or source (a store).
struct memory_access {
  const ptx_instruction* instruction = nullptr;
  access_kind kind = access_kind::load;
  /// Never generic, and never `param`: nothing can go wrong with a kernel's parameters.
  state_space space = state_space::global;
  memory_order order = memory_order::weak;
  thread_scope scope = thread_scope::device;
  /// Half of a `cp.async`: first its load, then its store. Bytes of the store past the size of the
  /// load are zeros, and a lane that reads nothing has no load. The bytes move at once.
  bool asynchronous = false;
  /// All 32 lanes take part, and each one's bytes lie just after those of the lane before.
  bool contiguous = false;
  std::uint32_t size = 0;  ///< Bytes for each lane, a whole vector's.
  lane_mask lanes = 0;
  lane_mask writing = 0;  ///< No lane of a load, and no lane whose compare-and-swap failed.
  const device_allocation* allocation = nullptr;  ///< In global and constant memory.
  /// A global address, or an offset into the block's shared memory or the thread's local memory.
  per_lane<device_address> addresses;
  per_lane<std::byte*> data;  ///< Where each lane's bytes really are.
  /// Of an atomic: what lane l found, at byte l * size. Lanes take their turns in rising order.
  const std::byte* found = nullptr;
};

/// A shuffle, vote, match, redux, elect or __syncwarp whose lanes have all come.
struct warp_collective {
  ptx_opcode opcode = ptx_opcode::bar_warp;
  lane_mask members = 0;  ///< The mask that the lanes named.
  /// The lanes that take part. It lacks members that have exited, and has lanes that wrongly left
  /// themselves out of their own mask.
  lane_mask lanes = 0;
  per_lane<const ptx_instruction*> instructions;  ///< Lanes may meet from different instructions.
  per_lane<std::uint8_t> source_lanes;  ///< Of a shuffle: whose first source each lane gets.
};

/// Lanes that arrive at one of their block's 16 barriers.
struct barrier_arrival {
  const ptx_instruction* instruction = nullptr;
  lane_mask lanes = 0;
  std::uint32_t barrier = 0;
  std::uint32_t expected = 0;  ///< The thread count that it names; 0 for the whole block.
  bool waits = true;           ///< False for `bar.arrive`.
  bool aligned = true;         ///< All of a warp must run this very instruction: __syncthreads.
};

/// One mask for each warp of the block.
struct barrier_release {
  std::uint32_t barrier = 0;
  std::span<const lane_mask> arrived;
  std::span<const lane_mask> released;  ///< Those that waited.
};

/// What some lanes do with an `mbarrier`, besides accessing it.
enum class mbarrier_event : std::uint8_t {
  awaits_copies,     ///< Its current phase also waits for all their `cp.async` so far.
  awaits_bulk_copy,  ///< It also waits for the bulk copy that the one lane has just started.
  phase_ends,
  wait_succeeds,
};

class observer {
 public:
  observer() = default;
  observer(const observer&) = delete;
  observer& operator=(const observer&) = delete;
  virtual ~observer() = default;

  // These three are asked after `on_launch_begin`.
  /// If not, it hears nothing of a launch but its begin and end, faults and hangs. A launch that
  /// nobody follows takes short cuts.
  [[nodiscard]] virtual bool follows_threads() const { return true; }
  // The two costly events are sent only on request. For the instructions of only some warps, see
  // `warp_view::watchers`.
  [[nodiscard]] virtual bool wants_instructions() const { return false; }
  [[nodiscard]] virtual bool substitutes_loads() const { return false; }

  // The host. A variable's initial value is a host write. Each comes before the bytes move.
  virtual void on_allocate(const device_allocation& /*allocation*/) {}
  virtual void on_free(const device_allocation& /*allocation*/) {}
  virtual void on_host_write(const device_allocation& /*to*/, std::size_t /*offset*/,
                             std::size_t /*size*/) {}
  virtual void on_host_read(const device_allocation& /*from*/, std::size_t /*offset*/,
                            std::size_t /*size*/) {}
  virtual void on_host_copy(const device_allocation& /*to*/, std::size_t /*to_offset*/,
                            const device_allocation& /*from*/, std::size_t /*from_offset*/,
                            std::size_t /*size*/) {}

  // Lifetimes. A launch that fails still ends, but its resident blocks do not.
  virtual void on_launch_begin(const launch_view& /*launch*/) {}
  virtual void on_launch_end(const launch_view& /*launch*/, bool /*completed*/) {}
  /// A launch that had to wait for the host, or for another launch, goes on. Others may have run.
  virtual void on_launch_resume(const launch_view& /*launch*/) {}
  /// Every few thousand instructions, whether or not the observer follows threads.
  virtual void on_pulse(const launch_view& /*launch*/, std::uint64_t /*blocks_done*/) {}
  virtual void on_block_begin(const block_view& /*block*/) {}
  virtual void on_block_end(const block_view& /*block*/) {}
  /// Comes before any barrier or collective that the exit completes.
  virtual void on_exit(const warp_view& /*warp*/, const ptx_instruction& /*instruction*/,
                       lane_mask /*lanes*/) {}

  /// Before the instruction runs, and so before its other events. `present` are the lanes that
  /// reached it together; `active` are those whose guard is true, and may be none.
  virtual void on_instruction(const warp_view& /*warp*/, const ptx_instruction& /*instruction*/,
                              lane_mask /*present*/, lane_mask /*active*/) {}
  /// While `warp_view::frame` is the callee's: after a call has set it, and before a return resets
  /// it.
  virtual void on_call(const warp_view& /*warp*/, const ptx_function& /*callee*/,
                       lane_mask /*lanes*/) {}
  virtual void on_return(const warp_view& /*warp*/, const ptx_function& /*callee*/,
                         lane_mask /*lanes*/) {}

  /// Before a load or a store, but after an atomic.
  virtual void on_access(const warp_view& /*warp*/, const memory_access& /*access*/) {}
  /// After `on_access` of a load from global memory. Lane l is about to receive the bytes
  /// at values[l * size], which may be replaced by older ones. A lane that keeps reading must get
  /// the newest value in the end: a spin on a stale value is never taken for a hang.
  virtual void substitute_load(const warp_view& /*warp*/, const memory_access& /*access*/,
                               std::span<std::byte> /*values*/) {}
  /// The instruction has the order (`membar` is seq_cst) and the scope.
  virtual void on_fence(const warp_view& /*warp*/, const ptx_instruction& /*fence*/,
                        lane_mask /*lanes*/) {}
  /// Closes each lane's group of asynchronous copies. `cp.async.wait_all` commits, then waits.
  virtual void on_async_commit(const warp_view& /*warp*/, lane_mask /*lanes*/) {}
  /// All but each lane's newest `pending` groups are complete.
  virtual void on_async_wait(const warp_view& /*warp*/, lane_mask /*lanes*/,
                             std::uint32_t /*pending*/) {}
  /// Bulk copies have groups of their own. `wait_group.read` waits for `sources_only`.
  virtual void on_bulk_commit(const warp_view& /*warp*/, lane_mask /*lanes*/) {}
  virtual void on_bulk_wait(const warp_view& /*warp*/, lane_mask /*lanes*/,
                            std::uint32_t /*pending*/, bool /*sources_only*/) {}
  /// The barrier lies at `offset` in the block's shared memory.
  virtual void on_mbarrier(const warp_view& /*warp*/, lane_mask /*lanes*/, std::uint32_t /*offset*/,
                           mbarrier_event /*event*/) {}
  /// `fence.proxy.async`, for the instruction's space, or for both if that is generic.
  virtual void on_proxy_fence(const warp_view& /*warp*/, const ptx_instruction& /*fence*/,
                              lane_mask /*lanes*/) {}

  /// Programmatic dependent launch: the warp waits for the grid before it in the stream, or else it
  /// lets the grid after it start.
  virtual void on_grid_dependency(const warp_view& /*warp*/, bool /*waits*/) {}

  virtual void on_barrier_arrive(const warp_view& /*warp*/, const barrier_arrival& /*arrival*/) {}
  virtual void on_barrier_release(const block_view& /*block*/, const barrier_release& /*release*/) {
  }
  /// Before any result is written.
  virtual void on_collective(const warp_view& /*warp*/, const warp_collective& /*collective*/) {}

  /// Before an integer `div` or `rem` whose divisor is zero in these lanes. The kernel goes on.
  virtual void on_division_by_zero(const warp_view& /*warp*/, const ptx_instruction& /*division*/,
                                   lane_mask /*lanes*/) {}
  /// One lane's printf reads a value to print, or one character of a string.
  virtual void on_print(const warp_view& /*warp*/, const memory_access& /*read*/) {}

  /// A fault ends the launch with kernel_fault. But if it is a bad access and some observer returns
  /// true, the kernel goes on: those lanes load zeros and store nothing.
  virtual bool on_fault(const warp_view& /*warp*/, const fault_info& /*fault*/) { return false; }
  /// Just before kernel_hang is thrown.
  virtual void on_hang(const launch_view& /*launch*/, const hang_info& /*hang*/) {}
};

}  // namespace scanlab::emulator
