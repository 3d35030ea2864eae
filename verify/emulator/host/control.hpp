// Steers the emulator from inside the program that it runs.
//
// On a GPU every function here does nothing and finds nothing, so one test serves both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/emulator/host/options.hpp"

namespace scanlab::emulator {

bool is_emulated();

/// The options in force.
options configuration();

/// Applies from the next launch on. Set `arch` before the first CUDA call, as CUB remembers it.
void configure(const options& chosen);

struct reported_finding {
  std::string kind;       ///< Its stable name, such as "missing-barrier".
  bool is_fault = false;  ///< False for a note.
  std::string text;       ///< The whole report, ending in a newline.
  std::string json;
};

/// From now on the emulator keeps its findings for take_findings, and does not print them at once.
/// In GoogleTest or Catch2, that ends when another case launches a kernel.
/// A fault that nobody takes is still printed, and fails the program, when it ends.
/// `replay` is the command that reports should give for repeating the run.
void hold_findings(const std::string& replay = {});

/// Everything found since the last call. These no longer affect the exit status.
std::vector<reported_finding> take_findings();

/// What each kernel did since the last call. Needs options::counters.
std::vector<kernel_counters> take_counters();

/// Call after the kernels that should have filled this range: an unset item in it is a fault.
/// An item that has padding may keep some bytes that were never written.
void require_set(const void* device_address, std::size_t bytes, const std::string& name,
                 std::size_t item_bytes = 1, bool has_padding = false);

/// Called now and then during each launch, and must make no CUDA call. Empty to stop.
void on_progress(std::function<void(std::uint64_t blocks_done, std::uint64_t blocks)> callback);

/// After a kernel's fault every CUDA call fails, as on a GPU. This clears the error and keeps all
/// allocations and streams, so that a property test can go on to shrink its input.
void recover();

}  // namespace scanlab::emulator
