// What each kernel did, counted exactly. The same seed and schedule give the same numbers.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace scanlab::emulator {

/// Totals over all launches of one kernel. docs/checkers.md defines each.
struct kernel_counters {
  std::string kernel;
  std::uint64_t launches = 0;
  std::uint64_t threads = 0;
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
  std::uint64_t longest_warp = 0;  ///< Instructions of the busiest warp, summed over launches.
  std::uint64_t barriers = 0;      ///< Once for each block that passes one.
  std::uint64_t sectors_read = 0;  ///< 32-byte sectors of global memory, for each warp request.
  std::uint64_t sectors_written = 0;
  std::uint64_t atomics = 0;  ///< Read-modify-writes, for each thread.
  std::uint64_t shared_requests = 0;
  std::uint64_t bank_conflicts = 0;  ///< Extra passes that shared requests need.
  std::uint64_t branches = 0;        ///< Conditional branches, for each warp.
  std::uint64_t divergent_branches = 0;
  /// The most other blocks whose stores one warp saw with atomic or volatile loads.
  std::uint64_t look_back_depth = 0;
  /// The same for one thread: where a warp looks back 32 tiles at a time, the windows it crossed.
  std::uint64_t look_back_windows = 0;
};

/// One counter, for code that prints or adds up all of them.
struct counter_field {
  std::string_view name;
  std::uint64_t kernel_counters::* member;
  bool is_maximum = false;  ///< Combine by taking the larger, not by adding.
};

inline constexpr std::array counter_fields{
    counter_field{"launches", &kernel_counters::launches},
    counter_field{"threads", &kernel_counters::threads},
    counter_field{"warp_instructions", &kernel_counters::warp_instructions},
    counter_field{"thread_instructions", &kernel_counters::thread_instructions},
    counter_field{"longest_warp", &kernel_counters::longest_warp},
    counter_field{"barriers", &kernel_counters::barriers},
    counter_field{"sectors_read", &kernel_counters::sectors_read},
    counter_field{"sectors_written", &kernel_counters::sectors_written},
    counter_field{"atomics", &kernel_counters::atomics},
    counter_field{"shared_requests", &kernel_counters::shared_requests},
    counter_field{"bank_conflicts", &kernel_counters::bank_conflicts},
    counter_field{"branches", &kernel_counters::branches},
    counter_field{"divergent_branches", &kernel_counters::divergent_branches},
    counter_field{"look_back_depth", &kernel_counters::look_back_depth, true},
    counter_field{"look_back_windows", &kernel_counters::look_back_windows, true},
};

}  // namespace scanlab::emulator
