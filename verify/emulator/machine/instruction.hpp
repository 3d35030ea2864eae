// One PTX instruction, decoded: names have become numbers, and modifiers have become fields.
// The executor runs these, and observers read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "verify/emulator/machine/lanes.hpp"

namespace scanlab::emulator {

/// PTX's own names, with `_` for a dot and after a C++ keyword.
// clang-format off
enum class ptx_opcode : std::uint8_t {
  // Arithmetic, on integers or floats by the instruction's type.
  add, sub, mul, mad, fma, div, rem, abs, neg, min, max, addc, subc, madc, mul24, mad24, sad,
  dp4a, dp2a, copysign, testp, rcp, sqrt, rsqrt, sin, cos, lg2, ex2, tanh,
  // Bits.
  and_, or_, xor_, not_, cnot, lop3, shl, shr, shf, popc, clz, bfind, fns, brev, bfe, bfi, bmsk,
  szext, prmt,
  // Comparison and choice.
  setp, set, selp, slct,
  // Moves. A `mov` with several sources packs them, lowest first; with several destinations it
  // unpacks.
  mov, cvt, cvta, isspacep,
  // Memory. `fence` stands for `membar` too, and `ld` for `ldu`.
  ld, st, atom, red, fence, cp_async, cp_async_commit, cp_async_wait, cp_async_bulk, mbarrier,
  // Collectives. `bar` is the block's barrier, and `bar_warp` is __syncwarp.
  bar, bar_warp, shfl, vote, match, redux, elect, activemask,
  // Control.
  bra, brx, call, ret, exit, trap, nanosleep,
  hint,         ///< Changes nothing that a program can see: prefetches, cache policies.
  unsupported,  ///< Refused by name when a thread reaches it.
};

enum class ptx_type : std::uint8_t {
  none, pred, b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64, u16x2, s16x2,
  f16, f16x2, bf16, bf16x2, tf32, f32, f64, f32x2,
};
// clang-format on

/// The bytes in one value; a predicate counts as one.
constexpr unsigned size_of(ptx_type type) {
  constexpr std::array<std::uint8_t, 25> sizes{0, 1, 1, 2, 4, 8, 16, 1, 2, 4, 8, 1, 2,
                                               4, 8, 4, 4, 2, 4, 2,  4, 4, 4, 8, 8};
  return sizes[static_cast<std::size_t>(type)];
}

constexpr bool is_float(ptx_type type) { return type >= ptx_type::f16; }

constexpr bool is_signed(ptx_type type) {
  return (type >= ptx_type::s8 && type <= ptx_type::s64) || type == ptx_type::s16x2;
}

enum class state_space : std::uint8_t { generic, global, shared, local, constant, param };

/// `volatile_` is kept apart from `relaxed`, although the memory model treats them alike.
enum class memory_order : std::uint8_t {
  weak,
  volatile_,
  relaxed,
  acquire,
  release,
  acq_rel,
  seq_cst
};

/// The threads that a strong access or a fence is meant for. A cluster is one block here.
enum class thread_scope : std::uint8_t { block, device, system };

enum class rounding_mode : std::uint8_t { nearest_even, zero, down, up, nearest_away };

std::string_view name_of(state_space space);

/// A place in the source, from `-lineinfo`. It lives as long as its module.
struct source_location {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  const source_location* inlined_at = nullptr;  ///< The call that this code was inlined into.
};

/// The first frame outside the CUDA toolkit's headers, else the outermost. Null for null.
const source_location* user_frame(const source_location* location);

enum class operand_kind : std::uint8_t {
  none,       ///< Absent, or the sink `_`.
  reg,        ///< Register `index`.
  predicate,  ///< Register `index`, which holds one bit a lane.
  constant,   ///< `value`: a literal, or the address of a variable.
  special,    ///< %tid.x and the like.
  frame,      ///< The address of a local variable: the thread's frame plus `value`.
};

struct ptx_operand {
  operand_kind kind = operand_kind::none;
  std::uint8_t bytes = 0;  ///< As declared: 1, 2, 4 or 8. A .b128 register is two operands.
  bool negated = false;    ///< `!p`.
  /// Below `ptx_kernel::register_rows`. PTX registers that are never live together share an index,
  /// so a destination may have the index of a source.
  std::uint32_t index = 0;
  std::uint64_t value = 0;           ///< In an address, the offset added to a register.
  const std::byte* lanes = nullptr;  ///< A constant, repeated for each lane.

  [[nodiscard]] bool is_register() const {
    return kind == operand_kind::reg || kind == operand_kind::predicate;
  }
};

struct ptx_function;
struct ptx_instruction;
struct warp_state;

/// What an instruction does to the given lanes of a warp.
using semantics = void (*)(warp_state&, const ptx_instruction&, lane_mask);

struct ptx_instruction {
  semantics execute = nullptr;
  /// In PTX's order, with vectors and `d|p` flattened. A store's sources are its values.
  std::span<const ptx_operand> destinations;
  std::span<const ptx_operand> sources;
  ptx_operand guard;  ///< `@p`, or none.
  /// Of lanes that have diverged, those at the lowest rank run first, and so catch the others up.
  std::uint32_t rank = 0;

  ptx_opcode opcode = ptx_opcode::unsupported;
  ptx_type type = ptx_type::none;  ///< The first type named: for `cvt` and `set`, the result's.
  ptx_type source_type = ptx_type::none;  ///< The second type named, if there is one.
  state_space space = state_space::generic;
  memory_order order = memory_order::weak;
  thread_scope scope = thread_scope::device;
  rounding_mode rounding = rounding_mode::nearest_even;
  std::uint8_t mode = 0;          ///< Which variant; each family of instructions has its own codes.
  bool flush_subnormals = false;  ///< `.ftz`
  bool saturate = false;          ///< `.sat`
  bool synchronising = false;     ///< A strong access or an atomic: threads may communicate here.
  /// On the first instruction of a spin loop: its place in `ptx_kernel::spin_loops`, from 1.
  std::uint32_t loop = 0;

  /// The `[...]` operands: one for a load, store or atomic; destination, then source, for a copy.
  std::span<const ptx_operand> addresses;
  /// Of a branch: an index into `ptx_kernel::code`. Of an unsupported instruction: into `refusals`.
  std::uint32_t target = 0;
  const ptx_function* function = nullptr;  ///< The one that it is part of.
  const ptx_function* callee = nullptr;    ///< Of a direct call; null for printf and the like.

  // Where its operands come from, if the code shows it; see decode/provenance.hpp.
  /// The generic address of the variable that its address was computed from, or of the kernel's
  /// parameter that held the pointer. 0 if that is not known.
  std::uint64_t array = 0;
  /// It loads or updates the word around a smaller item, as an atomic on 1 or 2 bytes must.
  bool on_enclosing_word = false;
  /// A shuffle whose mask is from `activemask`, in code that never looks at the lanes in it.
  bool trusts_active_mask = false;

  const source_location* location = nullptr;  ///< Null without `-lineinfo`.
  std::uint32_t ptx_line = 0;
  std::string_view text;  ///< As written in the PTX.
};

/// "file.cu:12", by `user_frame`; "PTX line 345" when there is no line information.
std::string where(const ptx_instruction& instruction);

}  // namespace scanlab::emulator
