// The ways in which loading or running a kernel can fail. Every `what()` is a whole message for a
// user. The device stays usable after any of them. Pointers to instructions stay valid for as
// long as their module is loaded.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "verify/emulator/machine/launch.hpp"

namespace scanlab::emulator {

struct emulator_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A damaged fat binary, or PTX that is not well formed.
struct bad_module : emulator_error {
  using emulator_error::emulator_error;
};

/// A fat binary with no PTX for this device. The message gives the flag to add.
struct no_ptx : emulator_error {
  using emulator_error::emulator_error;
};

/// Something that the emulator does not do. The message has its name and its source line.
struct unsupported : emulator_error {
  using emulator_error::emulator_error;
};

/// Follows the name of a function or a variable.
inline constexpr const char* defined_nowhere =
    " is not defined in this module, or in the PTX of one linked with it. Use across source files "
    "needs nvcc -rdc=true";

/// A shape that the kernel or the device does not allow.
struct invalid_launch : emulator_error {
  using emulator_error::emulator_error;
};

/// A copy, fill or free by the host that names no live allocation, or runs past the end of one.
struct invalid_address : emulator_error {
  using emulator_error::emulator_error;
};

struct out_of_memory : emulator_error {
  using emulator_error::emulator_error;
};

/// The launch ran out of steps. That is inconclusive: the kernel may only be slow.
struct step_limit_reached : emulator_error {
  using emulator_error::emulator_error;
};

struct device_allocation;

enum class fault_kind : std::uint8_t {
  out_of_bounds,  ///< Near an allocation, or outside shared, local or parameter memory.
  use_after_free,
  wild_pointer,  ///< Near no allocation: null, a host pointer, or garbage.
  misaligned,
  read_only,  ///< A write to constant memory or to the kernel's parameters.
  stack_overflow,
  illegal_instruction,  ///< A bad function pointer, branch index, barrier, bulk copy or free.
  trap,
  assertion,
};

struct fault_info {
  fault_kind kind = fault_kind::trap;
  const ptx_instruction* instruction = nullptr;
  thread_id thread;  ///< The lowest of the lanes at fault.
  lane_mask lanes = 0;
  // The rest describes a bad access, by that thread.
  state_space space = state_space::generic;
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  bool writes = false;
  const device_allocation* nearest = nullptr;  ///< Live or freed; valid until the next free.
};

struct kernel_fault : emulator_error {
  kernel_fault(const std::string& message, const fault_info& cause)
      : emulator_error(message), fault(cause) {}
  fault_info fault;
};

enum class wait_kind : std::uint8_t { memory, barrier, collective };

/// Lanes of one warp that cannot go on, and what they are waiting for.
struct waiter {
  wait_kind kind = wait_kind::memory;
  /// The barrier or collective; for a spin, its last load, or its branch if it loads nothing.
  const ptx_instruction* instruction = nullptr;
  thread_id thread;  ///< The lowest of the lanes.
  lane_mask lanes = 0;
  lane_mask missing = 0;  ///< Of a collective: the members that have not come.
  // Of a spin: a word that it keeps reading. `size` is 0 if it reads nothing.
  state_space space = state_space::generic;
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  std::uint64_t value = 0;
};

enum class hang_kind : std::uint8_t {
  deadlock,      ///< Nothing that has yet to start could end the wait.
  launch_order,  ///< Blocks spin while an earlier block has not started.
  residency,     ///< Blocks spin while later blocks have no room to start.
};

struct hang_info {
  hang_kind kind = hang_kind::deadlock;
  std::vector<waiter> waiters;  ///< Spins first, then collectives, then barriers.
  std::uint64_t unstarted_blocks = 0;
};

struct kernel_hang : emulator_error {
  kernel_hang(const std::string& message, hang_info cause)
      : emulator_error(message), hang(std::move(cause)) {}
  hang_info hang;
};

}  // namespace scanlab::emulator
