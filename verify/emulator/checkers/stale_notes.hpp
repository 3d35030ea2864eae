// Tells the user when the emulator itself gave a load an old value.
//
// Correct kernels get old values all the time, as they wait for a flag. So a load is forgotten once
// its thread reads the place again, and the rest are noted only in a launch that has a fault.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/finding_log.hpp"

namespace scanlab::emulator {

class stale_notes {
 public:
  explicit stale_notes(finding_log& log) : log_(log) {}

  void begin_launch();
  /// One lane of this load got an old value.
  void add(const warp_view& warp, const memory_access& load, unsigned lane);
  void read_again(const warp_view& warp, const memory_access& read) {
    if (!loads_.empty()) forget(warp, read);
  }
  /// Returns whether some thread kept an old value.
  bool end_launch(const launch_view& launch);

 private:
  struct stale_load {
    const ptx_instruction* instruction = nullptr;
    device_allocation allocation;  ///< A copy, since the kernel may free it.
    device_address address = 0;
    std::uint32_t size = 0;
    std::uint64_t warp = 0;  ///< Counted through the grid.
    unsigned lane = 0;
    thread_id who;
  };

  void forget(const warp_view& warp, const memory_access& read);
  [[nodiscard]] std::uint64_t faults_seen() const;
  static finding explain(const stale_load& load, const launch_view& launch);

  finding_log& log_;
  std::uint64_t faults_before_ = 0;
  std::vector<stale_load> loads_;  ///< The latest few.
};

}  // namespace scanlab::emulator
