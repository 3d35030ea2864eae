// Tells a program of the copies and launches that it makes, and of what orders them.
// A table of its own beside that of control_abi.hpp, under the same rules.
#pragma once

#include <cstddef>
#include <cstdint>

namespace scanlab::emulator::abi {

/// The part of a GPU that does a task. The three can work at the same time.
enum class engine : std::uint8_t { none, upload, compute, download };

struct task_load {
  engine on = engine::none;
  std::uint64_t amount = 0;  ///< Bytes, or threads.
};

/// Tasks are numbered from 1 in the order of their calls, and each follows the tasks in `after`.
/// Number 0 is a wait by the host, which all later tasks follow. The sink must make no CUDA call.
using task_sink = void (*)(std::uint64_t number, task_load load, const std::uint64_t* after,
                           std::size_t after_count);

struct tasks_v1 {
  /// Null to stop.
  void (*on_task)(task_sink sink);
};

inline constexpr const char* tasks_symbol = "scanlab_emulator_control_v1_tasks";

}  // namespace scanlab::emulator::abi
