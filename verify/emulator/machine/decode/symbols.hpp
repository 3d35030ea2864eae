// What the names in one function's body stand for, and the layout of its stack frame.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "verify/emulator/machine/decode/image.hpp"

namespace scanlab::emulator {

/// Each result and argument of a call starts at a multiple of this.
inline constexpr u32 argument_alignment = 16;

/// The bytes that a function's results and parameters take at the start of its frame.
u32 argument_bytes_of(const ptx::function& function);

/// What the functions of one kernel share.
struct kernel_symbols {
  module_image* image;  ///< Of the function that is being decoded.
  ptx_kernel& kernel;
  u64 frame_alignment = argument_alignment;
  std::unordered_map<const ptx::declaration*, u32> shared_offsets;
  std::unordered_map<const ptx::function*, ptx_function*> functions;
};

struct symbol {
  ptx_operand operand;
  state_space space = state_space::generic;  ///< Of a variable.
  bool is_pair = false;  ///< A .b128 register: `operand` is its low half, and the next its high.
};

class symbol_table {
 public:
  /// Lays out `function`'s frame.
  symbol_table(kernel_symbols& shared, const ptx::function& header, const ptx::function_body& body,
               ptx_function& function);

  std::optional<symbol> find(std::string_view name, u32 scope);
  /// The index of the statement that the label marks.
  [[nodiscard]] std::optional<u32> label(std::string_view name, u32 scope) const;
  [[nodiscard]] const std::vector<std::string_view>* branch_table(std::string_view name,
                                                                  u32 scope) const;
  /// The bytes of a call's result and arguments.
  [[nodiscard]] u32 argument_bytes(const ptx::statement& call) const;

  [[nodiscard]] kernel_symbols& shared() const { return shared_; }
  [[nodiscard]] const ptx_function& function() const { return function_; }
  [[nodiscard]] bool in_kernel() const { return header_.is_kernel; }
  [[nodiscard]] const std::vector<ptx_operand>& registers() const { return registers_; }

 private:
  struct declared_name {
    const ptx::declaration* declaration = nullptr;
    u64 number = 0;  ///< The 3 of %r3.
  };

  void lay_out_frame();
  void lay_out_calls();
  [[nodiscard]] std::vector<const ptx::declaration*> arguments_of(const ptx::statement& call) const;
  [[nodiscard]] declared_name look_up(std::string_view name, u32 scope) const;
  symbol register_symbol(const declared_name& name);
  symbol variable_symbol(const ptx::declaration& declared);
  std::optional<symbol> outer_symbol(std::string_view name);

  kernel_symbols& shared_;
  const ptx::function& header_;
  const ptx::function_body& body_;
  ptx_function& function_;
  std::unordered_map<const ptx::declaration*, u32> frame_offsets_;
  std::map<std::pair<const ptx::declaration*, u64>, symbol> register_symbols_;
  std::vector<ptx_operand> registers_;
};

}  // namespace scanlab::emulator
