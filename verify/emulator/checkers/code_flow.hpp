// Questions about a kernel's code that no single run can answer: where a value may go, and which
// ways a thread may have taken. Each is worked out when first asked.
#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "verify/emulator/machine/kernel.hpp"

namespace scanlab::emulator {

/// Whether the instruction's name has a part such as ".hi".
inline bool has_modifier(const ptx_instruction& instruction, std::string_view modifier) {
  return instruction.text.find(modifier) != std::string_view::npos;
}

/// Whether the instruction gives the operand's register a new value.
inline bool overwrites(const ptx_instruction& instruction, const ptx_operand& operand) {
  return std::ranges::any_of(instruction.destinations, [&](const ptx_operand& destination) {
    return destination.is_register() && operand.is_register() && destination.index == operand.index;
  });
}

/// What becomes of the result of a load or an atomic. In doubt, it counts as used and tested.
struct value_use {
  bool used = false;
  bool tested = false;  ///< A branch depends on it, as on a flag.
  bool guess = false;   ///< It is what a compare-and-swap expects to find.
  /// Of a volatile load: the store that then gives its place a value that depends on it, as in
  /// `*p = *p + 1` or `if (v > *p) *p = v`.
  const ptx_instruction* update = nullptr;
  /// It decides what threads do next, and so is no data. An assertion decides nothing.
  bool is_flag = false;
};

class code_flow {
 public:
  code_flow() = default;
  explicit code_flow(const ptx_kernel& kernel) : kernel_(&kernel) {}

  value_use use_of(const ptx_instruction& load);

  /// A thread was last seen at `seen` (null: at the start), and exited without running `meeting`.
  /// True if it must have gone around the meeting into the code after it, and did not just return.
  bool went_around(const ptx_instruction* seen, const ptx_instruction& meeting);

 private:
  [[nodiscard]] value_use follow_result(const ptx_instruction& load) const;
  [[nodiscard]] std::vector<bool> code_after(std::size_t meeting) const;
  [[nodiscard]] bool can_return_early(std::size_t from, std::size_t meeting) const;

  const ptx_kernel* kernel_ = nullptr;
  std::map<const ptx_instruction*, value_use> uses_;
  std::map<std::pair<const ptx_instruction*, const ptx_instruction*>, bool> detours_;
};

}  // namespace scanlab::emulator
