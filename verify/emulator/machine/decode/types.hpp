// PTX's types by name, in sets, and as the types of declarations and literals.
#pragma once

#include <initializer_list>
#include <string_view>

#include "verify/emulator/machine/instruction.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/ptx/syntax.hpp"

namespace scanlab::emulator {

class type_set {
 public:
  constexpr type_set(std::initializer_list<ptx_type> types) {
    for (const ptx_type type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  [[nodiscard]] constexpr bool has(ptx_type type) const {
    return ((bits_ >> static_cast<unsigned>(type)) & 1U) != 0;
  }
  constexpr type_set operator|(type_set other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  u32 bits_ = 0;
};

namespace types {
inline constexpr type_set bits{ptx_type::b16, ptx_type::b32, ptx_type::b64};
inline constexpr type_set long_bits{ptx_type::b32, ptx_type::b64};
inline constexpr type_set words{ptx_type::u32, ptx_type::s32};
inline constexpr type_set long_integers = words | type_set{ptx_type::u64, ptx_type::s64};
inline constexpr type_set integers = long_integers | type_set{ptx_type::u16, ptx_type::s16};
inline constexpr type_set bytes{ptx_type::u8, ptx_type::s8};
inline constexpr type_set floats{ptx_type::f32, ptx_type::f64};
inline constexpr type_set half_pairs{ptx_type::f16x2, ptx_type::bf16x2};
inline constexpr type_set halves = half_pairs | type_set{ptx_type::f16, ptx_type::bf16};
inline constexpr type_set plain = bits | integers | floats;
}  // namespace types

/// ".u32" gives u32; anything that names no type gives none.
ptx_type type_named(std::string_view modifier);

// These throw `unsupported` for a type that the emulator lacks, such as a texture's.
ptx_type type_of(const ptx::declaration& declared);
u64 size_of(const ptx::declaration& declared);
u64 alignment_of(const ptx::declaration& declared);

/// A number as a value of the given type.
u64 literal_bits(const ptx::operand& literal, ptx_type type, u32 line);

}  // namespace scanlab::emulator
