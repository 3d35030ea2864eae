// A function between decoding and linking. Its operands still number PTX's own registers.
#pragma once

#include <vector>

#include "verify/emulator/machine/kernel.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {

struct draft_instruction {
  ptx_instruction instruction;
  std::vector<ptx_operand> destinations;
  std::vector<ptx_operand> sources;
  std::vector<ptx_operand> addresses;
  std::vector<u32> targets;  ///< Where it may branch to, counted from the function's start.
  u64 variable = 0;          ///< The generic address of a variable that it names, unless local.

  template <class Visit>
  void each_register_read(Visit visit) const {
    if (instruction.guard.is_register()) visit(instruction.guard.index);
    for (const auto* operands : {&sources, &addresses}) {
      for (const ptx_operand& operand : *operands) {
        if (operand.is_register()) visit(operand.index);
      }
    }
  }

  template <class Visit>
  void each_register_written(Visit visit) const {
    for (const ptx_operand& operand : destinations) {
      if (operand.is_register()) visit(operand.index);
    }
  }

  [[nodiscard]] bool guarded() const { return instruction.guard.kind != operand_kind::none; }
};

struct draft_function {
  std::vector<draft_instruction> code;
  std::vector<ptx_operand> registers;
};

}  // namespace scanlab::emulator
