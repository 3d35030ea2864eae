// Bad addresses. The machine itself catches those that leave an allocation or a state space, and
// this puts them into words. It also catches what the machine lets through: an access to the gap
// between two shared arrays, from one shared array into another, or past the end of a stack.
#pragma once

#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

class bounds_checker final : public observer {
 public:
  explicit bounds_checker(finding_log& log) : log_(log) {}

  /// Off: it only reports the faults that end a launch.
  void enable(bool enabled) { enabled_ = enabled; }

  [[nodiscard]] bool follows_threads() const override { return enabled_; }
  void on_launch_begin(const launch_view& launch) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  bool on_fault(const warp_view& warp, const fault_info& fault) override;

 private:
  struct byte_range {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
  };

  [[nodiscard]] lane_mask outside_shared_arrays(const memory_access& access) const;
  void check_enclosing_word(const warp_view& warp, const memory_access& atomic);

  finding_log& log_;
  bool enabled_ = false;
  std::vector<byte_range> shared_arrays_;
};

}  // namespace scanlab::emulator
