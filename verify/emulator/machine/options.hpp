// What a user may choose about a run. The same options and the same calls give the same run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace scanlab::emulator {

enum class schedule_kind : std::uint8_t {
  rising,    ///< Blocks start in rising order, as on a GPU; warps interleave by the seed.
  shuffled,  ///< Blocks start in any order, and few are resident at once.
  stalling,  ///< As rising, but some blocks are held back just before they publish.
};

std::string_view name_of(schedule_kind schedule);
std::optional<schedule_kind> schedule_named(std::string_view name);

struct machine_options {
  /// A launch's schedule depends on this seed and on that launch alone, not on earlier ones.
  std::uint64_t seed = 0;
  schedule_kind schedule = schedule_kind::rising;
  /// Warp instructions that one launch may run without any block finishing.
  std::uint64_t step_limit = 500'000'000;
  /// The device's compute capability. A module runs its newest PTX that is no newer than this.
  unsigned architecture = 90;
  unsigned multiprocessors = 16;
  /// For the registers, stacks and shared memory of resident blocks. It bounds the occupancy.
  std::size_t memory_budget = std::size_t{128} << 20U;
  /// The most that may be allocated at once.
  std::size_t memory_capacity = std::size_t{16} << 30U;
  /// cudaLimitStackSize: how far recursion may grow a thread's stack, in a GPU's bytes.
  std::size_t stack_limit = std::size_t{1} << 10U;
  /// cudaLimitMallocHeapSize: the most that kernels may hold from malloc at once.
  std::size_t heap_limit = std::size_t{8} << 20U;
  /// For `ptx_module::take_line_counts`.
  bool counts_lines = false;
};

}  // namespace scanlab::emulator
