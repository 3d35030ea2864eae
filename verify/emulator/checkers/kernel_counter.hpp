// Counts what each kernel does. docs/checkers.md defines the counters.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

class kernel_counter final : public observer {
 public:
  std::vector<kernel_counters> take();

  [[nodiscard]] bool wants_instructions() const override { return true; }
  void on_launch_begin(const launch_view& launch) override;
  void on_launch_end(const launch_view& launch, bool completed) override;
  void on_block_begin(const block_view& block) override;
  void on_instruction(const warp_view& warp, const ptx_instruction& instruction, lane_mask present,
                      lane_mask active) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_barrier_release(const block_view& block, const barrier_release& release) override;

 private:
  struct warp_tally {
    std::uint64_t instructions = 0;
    /// For each other block whose store the warp has polled, the lanes that did.
    std::unordered_map<std::uint64_t, lane_mask> polled;
    per_lane<std::uint32_t> blocks_polled{};
  };

  void count_look_back(const warp_view& warp, const memory_access& access);

  std::vector<kernel_counters> kernels_;
  std::unordered_map<std::string, std::size_t> by_mangled_name_;
  kernel_counters launch_;
  std::vector<warp_tally> warps_;
  /// The block that made the last atomic or volatile store to each place in global memory.
  std::unordered_map<device_address, std::uint64_t> publishers_;
};

}  // namespace scanlab::emulator
