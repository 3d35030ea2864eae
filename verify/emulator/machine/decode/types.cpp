#include "verify/emulator/machine/decode/types.hpp"

#include <algorithm>
#include <bit>

#include "verify/emulator/machine/errors.hpp"

namespace scanlab::emulator {

ptx_type type_named(std::string_view modifier) {
  static constexpr std::array<std::string_view, 25> names{
      "",       ".pred", ".b8",     ".b16",  ".b32", ".b64", ".b128",  ".u8",    ".u16",
      ".u32",   ".u64",  ".s8",     ".s16",  ".s32", ".s64", ".u16x2", ".s16x2", ".f16",
      ".f16x2", ".bf16", ".bf16x2", ".tf32", ".f32", ".f64", ".f32x2"};
  const auto* found = std::ranges::find(names, modifier);
  return found == names.end() ? ptx_type::none : static_cast<ptx_type>(found - names.begin());
}

ptx_type type_of(const ptx::declaration& declared) {
  const ptx_type type = type_named(declared.type);
  if (type == ptx_type::none) {
    throw unsupported("the type " + ptx::in_quotes(declared.type) + " of " +
                      ptx::in_quotes(declared.name) + " is not supported");
  }
  return type;
}

u64 size_of(const ptx::declaration& declared) {
  return declared.elements * size_of(type_of(declared));
}

u64 alignment_of(const ptx::declaration& declared) {
  constexpr u64 max_alignment = u64{1} << 16U;
  if (declared.alignment > max_alignment) ptx::malformed(declared.line, ".align is above 65536");
  return std::max<u64>(declared.alignment, size_of(type_of(declared)));
}

u64 literal_bits(const ptx::operand& literal, ptx_type type, u32 line) {
  const auto in_type = [&](auto number) -> u64 {
    if (size_of(type) == sizeof(double)) return std::bit_cast<u64>(static_cast<double>(number));
    return std::bit_cast<u32>(static_cast<float>(number));
  };
  switch (literal.form) {
    case ptx::operand_form::integer:
      return types::floats.has(type) ? in_type(static_cast<s64>(literal.value)) : literal.value;
    case ptx::operand_form::f32:
      return type == ptx_type::f64 ? in_type(std::bit_cast<float>(static_cast<u32>(literal.value)))
                                   : literal.value;
    case ptx::operand_form::f64:
      return size_of(type) == sizeof(double) ? literal.value
                                             : in_type(std::bit_cast<double>(literal.value));
    default:
      ptx::malformed(line, "expected a register or a number");
  }
}

}  // namespace scanlab::emulator
