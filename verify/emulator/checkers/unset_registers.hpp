// Which bits of one warp's registers are unset. Most warps never hold an unset value, and the
// machine reports a warp's instructions only while it holds one.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "verify/emulator/checkers/unset_bytes.hpp"
#include "verify/emulator/machine/launch.hpp"

namespace scanlab::emulator {

class unset_registers {
 public:
  [[nodiscard]] bool all_set() const { return unset_count_ == 0; }

  /// The lanes in which an operand has unset bits.
  [[nodiscard]] lane_mask lanes(const ptx_operand& operand) const {
    return operand.is_register() && operand.index < rows_.size() ? rows_[operand.index].lanes : 0;
  }
  [[nodiscard]] lane_mask lanes(std::span<const ptx_operand> operands) const {
    lane_mask any = 0;
    for (const ptx_operand& operand : operands) any |= lanes(operand);
    return any;
  }

  [[nodiscard]] unset_part read(const ptx_operand& operand, unsigned lane) const {
    return has_lane(lanes(operand), lane) ? (*rows_[operand.index].parts)[lane] : unset_part{};
  }

  void write(const warp_view& warp, const ptx_operand& operand, unsigned lane, unset_part value) {
    value.bits &= operand.kind == operand_kind::predicate ? 1 : bits_of_bytes(operand.bytes);
    if (!value || !operand.is_register()) return make_set(warp, {&operand, 1}, lane_bit(lane));
    rows_.resize(std::max<std::size_t>(rows_.size(), operand.index + 1));
    row& held = rows_[operand.index];
    if (held.parts == nullptr) held.parts = std::make_unique<per_lane<unset_part>>();
    if (held.lanes == 0 && unset_count_++ == 0) ++warp.watchers;
    held.lanes |= lane_bit(lane);
    (*held.parts)[lane] = value;
  }

  void make_set(const warp_view& warp, std::span<const ptx_operand> operands, lane_mask which) {
    for (const ptx_operand& operand : operands) {
      if ((lanes(operand) & which) == 0) continue;
      lane_mask& unset = rows_[operand.index].lanes;
      unset &= ~which;
      if (unset == 0 && --unset_count_ == 0) --warp.watchers;
    }
  }

 private:
  struct row {
    lane_mask lanes = 0;
    std::unique_ptr<per_lane<unset_part>> parts;
  };

  std::vector<row> rows_;
  std::uint32_t unset_count_ = 0;  ///< Rows with any lane.
};

}  // namespace scanlab::emulator
