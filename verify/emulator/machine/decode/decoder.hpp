// Turns one statement into one instruction.
//
// Each opcode has a rule: a function that takes the modifiers it knows, in any order, then the
// operands, in order, and returns the instruction's semantics. Whatever a rule leaves untaken is
// refused by name, so no modifier is ever ignored by accident.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/machine/decode/draft.hpp"
#include "verify/emulator/machine/decode/types.hpp"

namespace scanlab::emulator {

class symbol_table;
struct symbol;

/// How closely an operand must match the instruction's type.
enum class fit : u8 {
  exact,
  /// Loads, stores and conversions may use a wider register than their type.
  wider,
  /// Also a special register or a local variable's address. Only `read_lanes` can read these.
  any,
};

class decoder {
 public:
  decoder(symbol_table& symbols, const ptx::statement& statement, draft_instruction& draft);

  ptx_instruction& instruction;

  // Modifiers. Each `take` removes what it finds.
  bool take(std::string_view modifier);
  /// The position in `choices` of the one that is present.
  std::optional<u8> take_one_of(std::initializer_list<std::string_view> choices);
  u8 require_one_of(std::initializer_list<std::string_view> choices);
  /// Sets and returns `instruction.type`.
  ptx_type take_type(type_set allowed);
  /// Sets and returns `instruction.source_type`.
  ptx_type take_source_type(type_set allowed);
  /// Sets `instruction.rounding`; false if none is named.
  bool take_rounding();
  /// Sets and returns `instruction.space`.
  state_space take_space();
  /// Sets `instruction.order` and `instruction.scope`.
  void take_order(memory_order unnamed);
  /// Drops the hints for caches; true if one of them adds a last operand.
  bool take_cache_hints();
  /// 1, or the length that `.v2` or `.v4` gives.
  unsigned take_vector();
  void ignore_the_rest();
  [[nodiscard]] bool names_float_type() const;

  // Operands. Each call takes the next.
  void destination(ptx_type type, fit match = fit::exact);
  /// `d` or `d|p`.
  void destination_and_predicate(ptx_type type);
  void destinations(ptx_type type, unsigned count, fit match);
  void source(ptx_type type, fit match = fit::exact);
  void sources(ptx_type type, unsigned count, fit match);
  /// Four sources, from a special register such as `%tid` that is named whole.
  void special_vector();
  /// A destination and so many sources, all of one type.
  void operands(ptx_type type, unsigned source_count);
  /// May narrow `instruction.space` to that of a variable named in it.
  void address();
  /// A count of bytes. It joins the addresses, since a store's sources are the values it writes.
  void extent();
  u64 immediate();
  /// Adds a source that the statement leaves out.
  void implied_source(u64 value, ptx_type type);
  /// Adds a label's statement to the draft's targets, and returns its index in the kernel.
  u32 branch_to(std::string_view label);
  const ptx::operand& next_operand();
  [[nodiscard]] const ptx::operand& peek_operand() const;
  [[nodiscard]] std::size_t operands_left() const;
  /// Is the next operand a predicate register?
  bool at_predicate();

  [[nodiscard]] symbol_table& symbols() const { return symbols_; }
  [[nodiscard]] const ptx::statement& statement() const { return statement_; }
  [[nodiscard]] const draft_instruction& draft() const { return draft_; }

  /// Well-formed, perhaps, but not something that the emulator does.
  [[noreturn]] static void refuse(const std::string& cause);
  [[noreturn]] void malformed(const std::string& cause) const;

  void decode_guard();
  /// Checks that nothing is left.
  void finish() const;

 private:
  ptx_type take_next_type(type_set allowed);
  std::span<const ptx::operand> next_vector(unsigned count);
  void add_destination(const ptx::operand& written, ptx_type type, fit match);
  void add_source(const ptx::operand& written, ptx_type type, fit match);
  [[nodiscard]] ptx_operand constant(u64 value, ptx_type type) const;
  symbol resolve(const ptx::operand& written);
  void add_register(std::vector<ptx_operand>& list, const ptx::operand& written,
                    const symbol& found, ptx_type type, fit match) const;

  symbol_table& symbols_;
  const ptx::statement& statement_;
  draft_instruction& draft_;
  std::vector<std::string_view> modifiers_;
  std::size_t next_operand_ = 0;
};

struct rule {
  std::string_view name;
  ptx_opcode opcode;
  semantics (*decode)(decoder&);
};

/// Throws bad_module. What is only unsupported becomes an instruction that says so when it runs:
/// libraries often hold code for features that a program never uses.
draft_instruction decode_statement(symbol_table& symbols, const ptx::statement& statement);

}  // namespace scanlab::emulator
