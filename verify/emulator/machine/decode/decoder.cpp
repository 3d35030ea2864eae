#include "verify/emulator/machine/decode/decoder.hpp"

#include <algorithm>

#include "verify/emulator/machine/address_map.hpp"
#include "verify/emulator/machine/decode/symbols.hpp"
#include "verify/emulator/machine/errors.hpp"
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/special_registers.hpp"

namespace scanlab::emulator {

using ptx::in_quotes;
using ptx::operand_form;

decoder::decoder(symbol_table& symbols, const ptx::statement& statement, draft_instruction& draft)
    : instruction(draft.instruction),
      symbols_(symbols),
      statement_(statement),
      draft_(draft),
      modifiers_(statement.modifiers) {}

void decoder::refuse(const std::string& cause) { throw unsupported(cause); }

void decoder::malformed(const std::string& cause) const {
  ptx::malformed(statement_.source.line, cause + ", in " + in_quotes(statement_.source.text));
}

void decoder::finish() const {
  if (!modifiers_.empty()) {
    refuse("the modifier " + in_quotes(modifiers_.front()) + " is not supported here");
  }
  if (operands_left() != 0) malformed("there are too many operands");
}

// Modifiers.

bool decoder::take(std::string_view modifier) { return take_one_of({modifier}).has_value(); }

std::optional<u8> decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    const auto* choice = std::ranges::find(choices, *modifier);
    if (choice == choices.end()) continue;
    modifiers_.erase(modifier);
    return static_cast<u8>(choice - choices.begin());
  }
  return std::nullopt;
}

u8 decoder::require_one_of(std::initializer_list<std::string_view> choices) {
  if (const std::optional<u8> choice = take_one_of(choices)) return *choice;
  std::string names;
  for (const std::string_view choice : choices) names.append(" ").append(choice);
  refuse("it is supported only with one of" + names);
}

ptx_type decoder::take_next_type(type_set allowed) {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    const ptx_type type = type_named(*modifier);
    if (type == ptx_type::none) continue;
    if (!allowed.has(type)) refuse("the type " + in_quotes(*modifier) + " is not supported here");
    modifiers_.erase(modifier);
    return type;
  }
  refuse("it lacks a type that the emulator knows");
}

ptx_type decoder::take_type(type_set allowed) { return instruction.type = take_next_type(allowed); }

ptx_type decoder::take_source_type(type_set allowed) {
  return instruction.source_type = take_next_type(allowed);
}

bool decoder::names_float_type() const {
  return std::ranges::any_of(modifiers_, [](auto name) { return is_float(type_named(name)); });
}

bool decoder::take_rounding() {
  const std::optional<u8> mode = take_one_of({".rn", ".rz", ".rm", ".rp"});
  instruction.rounding = static_cast<rounding_mode>(mode.value_or(0));
  return mode.has_value();
}

/// A cluster is one block here, so its shared memory is the block's.
state_space decoder::take_space() {
  if (take(".global")) {
    instruction.space = state_space::global;
  } else if (take_one_of({".shared", ".shared::cta", ".shared::cluster"})) {
    instruction.space = state_space::shared;
  } else if (take(".local")) {
    instruction.space = state_space::local;
  } else if (take(".const")) {
    instruction.space = state_space::constant;
  } else if (take_one_of({".param", ".param::entry", ".param::func"})) {
    instruction.space = state_space::param;
  }
  return instruction.space;
}

void decoder::take_order(memory_order unnamed) {
  const std::optional<u8> order =
      take_one_of({".weak", ".volatile", ".relaxed", ".acquire", ".release", ".acq_rel", ".sc"});
  instruction.order = order ? static_cast<memory_order>(*order) : unnamed;
  if (take_one_of({".cta", ".cluster"})) {
    instruction.scope = thread_scope::block;
  } else if (take(".sys") || instruction.order == memory_order::volatile_) {
    instruction.scope = thread_scope::system;
  } else {
    take(".gpu");
  }
}

bool decoder::take_cache_hints() {
  take_one_of({".ca", ".cg", ".cs", ".lu", ".cv", ".wb", ".wt"});
  take_one_of({".L1::evict_normal", ".L1::evict_unchanged", ".L1::evict_first", ".L1::evict_last",
               ".L1::no_allocate"});
  take_one_of({".L2::evict_normal", ".L2::evict_first", ".L2::evict_last"});
  take_one_of({".L2::64B", ".L2::128B", ".L2::256B"});
  return take(".L2::cache_hint");
}

unsigned decoder::take_vector() {
  const std::optional<u8> doublings = take_one_of({".v2", ".v4", ".v8"});
  return doublings ? 2U << *doublings : 1;
}

void decoder::ignore_the_rest() {
  modifiers_.clear();
  next_operand_ = statement_.operands.size();
}

// Operands.

std::size_t decoder::operands_left() const { return statement_.operands.size() - next_operand_; }

const ptx::operand& decoder::peek_operand() const {
  if (operands_left() == 0) malformed("an operand is missing");
  return statement_.operands[next_operand_];
}

const ptx::operand& decoder::next_operand() {
  const ptx::operand& next = peek_operand();
  ++next_operand_;
  return next;
}

std::span<const ptx::operand> decoder::next_vector(unsigned count) {
  const ptx::operand& next = next_operand();
  const auto items =
      next.form == operand_form::vector ? std::span(next.items) : std::span(&next, 1);
  if (items.size() != count) malformed("expected a vector of " + std::to_string(count));
  return items;
}

symbol decoder::resolve(const ptx::operand& written) {
  if (written.form != operand_form::name) malformed("expected a register");
  std::optional<symbol> found = symbols_.find(written.name, statement_.scope);
  if (found) {
    if (!written.component.empty()) refuse("the parts of a register cannot be named");
    if (found->operand.kind == operand_kind::constant && found->space != state_space::generic &&
        found->space != state_space::param) {
      draft_.variable = address_map::window_of(found->space) + found->operand.value;
    }
    found->operand.value += written.value;
    found->operand.negated = written.negated;
    return *found;
  }
  if (const auto special = special_register(written.name, written.component)) return {*special};
  malformed(in_quotes(written.name) + " is not declared");
}

bool decoder::at_predicate() {
  const ptx::operand& next = peek_operand();
  return next.form == operand_form::name && resolve(next).operand.kind == operand_kind::predicate;
}

ptx_operand decoder::constant(u64 value, ptx_type type) const {
  const unsigned size = size_of(type);
  const bool is_predicate = type == ptx_type::pred;
  if (is_predicate) value = value != 0 ? all_lanes : 0;
  return {.kind = operand_kind::constant,
          .bytes = static_cast<u8>(size),
          .value = value & (is_predicate ? 1 : low_bits(size * 8)),
          .lanes = symbols_.shared().image->constant_row(value, size == sizeof(u64))};
}

/// Semantics trust these checks: they read and write whole rows of the width that the type implies.
void decoder::add_register(std::vector<ptx_operand>& list, const ptx::operand& written,
                           const symbol& found, ptx_type type, fit match) const {
  const ptx_operand& operand = found.operand;
  const unsigned bytes = found.is_pair ? size_of(ptx_type::b128) : operand.bytes;
  const bool sizes_agree =
      bytes == size_of(type) || (match != fit::exact && bytes > size_of(type) && !found.is_pair);
  const bool is_predicate = operand.kind == operand_kind::predicate;
  if (!operand.is_register() || is_predicate != (type == ptx_type::pred) || !sizes_agree ||
      operand.value != 0 || (operand.negated && !is_predicate)) {
    malformed(in_quotes(written.name) + " is not a register of the instruction's type");
  }
  list.push_back(operand);
  if (found.is_pair) list.emplace_back(operand).index += 1;
}

void decoder::add_destination(const ptx::operand& written, ptx_type type, fit match) {
  if (written.name != "_") {
    return add_register(draft_.destinations, written, resolve(written), type, match);
  }
  const ptx_operand sink{.bytes = static_cast<u8>(std::min<unsigned>(size_of(type), sizeof(u64)))};
  draft_.destinations.insert(draft_.destinations.end(), type == ptx_type::b128 ? 2 : 1, sink);
}

void decoder::add_source(const ptx::operand& written, ptx_type type, fit match) {
  if (written.name == "WARP_SZ") return implied_source(warp_size, type);
  if (written.form == operand_form::list && written.items.size() == 1) {
    return add_source(written.items.front(), type, match);  // A number in parentheses.
  }
  if (written.form != operand_form::name) {
    const u64 bits = literal_bits(written, type, statement_.source.line);
    return implied_source(written.negated ? static_cast<u64>(bits == 0) : bits, type);
  }
  const symbol found = resolve(written);
  if (found.operand.kind == operand_kind::constant) {
    implied_source(found.operand.value, type);
  } else if (found.operand.is_register()) {
    add_register(draft_.sources, written, found, type, match);
  } else if (match == fit::any && type != ptx_type::b128 && type != ptx_type::pred) {
    draft_.sources.push_back(found.operand);
  } else {
    refuse(in_quotes(written.name) + " can be read only by mov, cvt and cvta");
  }
}

void decoder::implied_source(u64 value, ptx_type type) {
  if (type == ptx_type::b128) malformed("expected a .b128 register");
  draft_.sources.push_back(constant(value, type));
}

void decoder::destination(ptx_type type, fit match) { destinations(type, 1, match); }

void decoder::destination_and_predicate(ptx_type type) {
  if (peek_operand().form != operand_form::pair) return destination(type);
  const ptx::operand& pair = next_operand();
  add_destination(pair.items.front(), type, fit::exact);
  add_destination(pair.items.back(), ptx_type::pred, fit::exact);
}

void decoder::destinations(ptx_type type, unsigned count, fit match) {
  for (const ptx::operand& item : next_vector(count)) add_destination(item, type, match);
}

void decoder::source(ptx_type type, fit match) { sources(type, 1, match); }

void decoder::sources(ptx_type type, unsigned count, fit match) {
  for (const ptx::operand& item : next_vector(count)) add_source(item, type, match);
}

void decoder::special_vector() {
  ptx::operand part = next_operand();
  for (const std::string_view component : {".x", ".y", ".z", ".w"}) {
    if (!special_register(part.name, component)) refuse("only %tid and its kin move as vectors");
    part.component = component;
    add_source(part, ptx_type::u32, fit::any);
  }
}

void decoder::operands(ptx_type type, unsigned source_count) {
  destination(type);
  for (unsigned i = 0; i < source_count; ++i) source(type);
}

void decoder::address() {
  const ptx::operand& brackets = next_operand();
  if (brackets.form != operand_form::address || brackets.items.size() != 1) {
    malformed("expected an [address]");
  }
  const ptx::operand& inside = brackets.items.front();
  if (inside.form == operand_form::integer) {
    return draft_.addresses.push_back(constant(inside.value, ptx_type::u64));
  }
  const symbol found = resolve(inside);
  const operand_kind kind = found.operand.kind;
  if (kind == operand_kind::predicate || kind == operand_kind::special ||
      found.operand.bytes < sizeof(u32)) {
    malformed(in_quotes(inside.name) + " cannot hold an address");
  }
  if (instruction.space == state_space::generic) instruction.space = found.space;
  // Only a kernel's own parameters are in the parameter space. A call's are on the stack.
  if (instruction.space == state_space::param &&
      (kind == operand_kind::frame || !symbols_.in_kernel())) {
    instruction.space = state_space::local;
  }
  draft_.addresses.push_back(kind == operand_kind::constant
                                 ? constant(found.operand.value, ptx_type::u64)
                                 : found.operand);
}

void decoder::extent() {
  const ptx::operand& written = peek_operand();
  const bool narrow =
      written.form == operand_form::name && resolve(written).operand.bytes == sizeof(u32);
  source(narrow ? ptx_type::u32 : ptx_type::u64);
  draft_.addresses.push_back(draft_.sources.back());
  draft_.sources.pop_back();
}

u64 decoder::immediate() {
  const ptx::operand& written = next_operand();
  if (written.form != operand_form::integer) malformed("expected an integer");
  return written.value;
}

u32 decoder::branch_to(std::string_view label) {
  const std::optional<u32> target = symbols_.label(label, statement_.scope);
  if (!target) malformed("there is no label " + in_quotes(label));
  draft_.targets.push_back(*target);
  return symbols_.function().entry + *target;
}

void decoder::decode_guard() {
  if (!statement_.guard) return;
  std::vector<ptx_operand> guard;
  add_register(guard, *statement_.guard, resolve(*statement_.guard), ptx_type::pred, fit::exact);
  instruction.guard = guard.front();
}

draft_instruction decode_statement(symbol_table& symbols, const ptx::statement& statement) {
  draft_instruction draft;
  decoder input(symbols, statement, draft);
  try {
    input.decode_guard();
    const rule& found = statement.opcode == "st" && input.take(".bulk")
                            ? bulk_store_rule()
                            : find_rule(statement.opcode, input.names_float_type());
    draft.instruction.opcode = found.opcode;
    draft.instruction.execute = found.decode(input);
    input.finish();
  } catch (const unsupported& cause) {
    std::string name(statement.opcode);
    for (const std::string_view modifier : statement.modifiers) name += modifier;
    std::vector<std::string>& refusals = symbols.shared().kernel.refusals;
    draft = {.instruction = {.execute = refuse_to_run,
                             .guard = draft.instruction.guard,
                             .target = static_cast<u32>(refusals.size())}};
    refusals.push_back(in_quotes(name) + ": " + cause.what());
  }
  draft.instruction.function = &symbols.function();
  draft.instruction.ptx_line = statement.source.line;
  draft.instruction.text = statement.source.text;
  return draft;
}

}  // namespace scanlab::emulator
