// Follows values from loads to stores, which is where the player's arrows come from.
//
// Each register remembers the loads that its value was made from. Arithmetic unites those of its
// operands, a shuffle moves them between lanes, and local memory keeps them as a register does.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>

#include "verify/emulator/observer.hpp"
#include "verify/emulator/trace/origins.hpp"

namespace scanlab::emulator::trace {

class data_flow {
 public:
  explicit data_flow(origin_sets& sets) : sets_(sets) {}

  [[nodiscard]] const per_lane<origins>& of(const warp_view& warp,
                                            const ptx_operand& operand) const;
  [[nodiscard]] const per_lane<origins>& of_address(const warp_view& warp,
                                                    const memory_access& access) const;
  void set(const warp_view& warp, const ptx_operand& operand, lane_mask lanes,
           const per_lane<origins>& from);

  void compute(const warp_view& warp, const ptx_instruction& instruction, lane_mask lanes);
  void exchange(const warp_view& warp, const warp_collective& collective);
  void access_local(const warp_view& warp, const memory_access& access);

 private:
  per_lane<origins> of_result(const warp_view& warp, const ptx_instruction& instruction,
                              lane_mask lanes);

  origin_sets& sets_;
  /// By a warp's slot and a register's index. One that is made from no load may be missing.
  std::unordered_map<std::uint64_t, per_lane<origins>> registers_;
  /// By a warp's slot, a lane and a byte's address.
  std::map<std::tuple<std::uint32_t, unsigned, std::uint64_t>, origins> locals_;
};

}  // namespace scanlab::emulator::trace
