// The table of functions behind control.hpp.
//
// The emulator carries its own C++ library, so only C types cross this line and nothing throws
// across it. A change to the table takes a new symbol name.
#pragma once

#include <cstddef>
#include <cstdint>

namespace scanlab::emulator::abi {

using finding_sink = void (*)(void* context, const char* kind, bool is_fault, const char* text,
                              const char* json);
using counter_sink = void (*)(void* context, std::size_t row, const char* kernel,
                              const char* counter, std::uint64_t value);
using progress_sink = void (*)(std::uint64_t blocks_done, std::uint64_t blocks);

struct control_v1 {
  /// Options go by their variable's name. The text lasts until this thread's next call.
  const char* (*get_option)(const char* variable);
  /// False if there is no such option or value.
  bool (*set_option)(const char* variable, const char* value);
  void (*hold_findings)(const char* replay);
  void (*take_findings)(finding_sink sink, void* context);
  void (*take_counters)(counter_sink sink, void* context);
  void (*require_set)(const void* device_address, std::size_t bytes, const char* name,
                      std::size_t item_bytes, bool has_padding);
  void (*on_progress)(progress_sink sink);
  void (*recover)();
};

inline constexpr const char* control_symbol = "scanlab_emulator_control_v1";

}  // namespace scanlab::emulator::abi
