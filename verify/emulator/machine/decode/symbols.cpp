#include "verify/emulator/machine/decode/symbols.hpp"

#include <charconv>

#include "verify/emulator/machine/decode/types.hpp"
#include "verify/emulator/machine/errors.hpp"

namespace scanlab::emulator {
namespace {

/// A GPU's limit on one thread's local memory.
constexpr u64 max_frame_bytes = u64{512} << 10U;

/// Gives a variable the next aligned place in a frame that ends at `end`.
u32 place(const ptx::declaration& declared, u64 alignment, u32& end) {
  const u64 offset = round_up(end, alignment);
  if (offset + size_of(declared) > max_frame_bytes) {
    ptx::malformed(declared.line, "a function needs more than 512 KiB of local memory");
  }
  end = static_cast<u32>(offset + size_of(declared));
  return static_cast<u32>(offset);
}

/// Searches one table of each scope, from the innermost outwards.
template <class Table>
const typename Table::mapped_type* find_outwards(const ptx::function_body& body,
                                                 Table ptx::scope::* table, std::string_view name,
                                                 u32 scope) {
  for (; scope != ptx::no_index; scope = body.scopes[scope].parent) {
    const Table& names = body.scopes[scope].*table;
    if (const auto found = names.find(name); found != names.end()) return &found->second;
  }
  return nullptr;
}

symbol constant_symbol(u64 address, state_space space) {
  return {{.kind = operand_kind::constant, .bytes = sizeof(u64), .value = address}, space};
}

}  // namespace

u32 argument_bytes_of(const ptx::function& function) {
  u32 end = 0;
  for (const auto* list : {&function.results, &function.parameters}) {
    for (const ptx::declaration& declared : *list) place(declared, argument_alignment, end);
  }
  return end;
}

symbol_table::symbol_table(kernel_symbols& shared, const ptx::function& header,
                           const ptx::function_body& body, ptx_function& function)
    : shared_(shared), header_(header), body_(body), function_(function) {
  lay_out_frame();
  lay_out_calls();
}

void symbol_table::lay_out_frame() {
  u32 end = 0;
  if (!header_.is_kernel) {
    for (const auto* list : {&header_.results, &header_.parameters}) {
      for (const ptx::declaration& declared : *list) {
        frame_offsets_[&declared] = place(declared, argument_alignment, end);
      }
    }
  }
  function_.argument_bytes = end;
  for (const ptx::declaration& declared : body_.declarations) {
    if (declared.space != ".local") continue;
    const u32 offset = frame_offsets_[&declared] = place(declared, alignment_of(declared), end);
    function_.locals.push_back({std::string(declared.name), offset, end - offset});
  }
  function_.frame_bytes = static_cast<u32>(round_up(end, shared_.frame_alignment));
}

/// A call's `.param` variables lie just where the callee's frame will expect them.
void symbol_table::lay_out_calls() {
  for (const ptx::statement& statement : body_.statements) {
    if (statement.opcode != "call") continue;
    u32 end = 0;
    for (const ptx::declaration* argument : arguments_of(statement)) {
      const u32 offset = function_.frame_bytes + place(*argument, argument_alignment, end);
      if (frame_offsets_.try_emplace(argument, offset).first->second != offset) {
        throw unsupported("two calls share the variable " + ptx::in_quotes(argument->name) +
                          " at PTX line " + std::to_string(statement.source.line));
      }
    }
    function_.outgoing_bytes = std::max(function_.outgoing_bytes, end);
  }
}

std::vector<const ptx::declaration*> symbol_table::arguments_of(const ptx::statement& call) const {
  std::vector<const ptx::declaration*> arguments;
  for (const ptx::operand& list : call.operands) {
    for (const ptx::operand& item : list.items) {
      const ptx::declaration* declared = look_up(item.name, call.scope).declaration;
      if (declared == nullptr || declared->space != ".param") {
        throw unsupported("the call at PTX line " + std::to_string(call.source.line) +
                          " passes something other than a .param variable");
      }
      arguments.push_back(declared);
    }
  }
  return arguments;
}

u32 symbol_table::argument_bytes(const ptx::statement& call) const {
  u32 end = 0;
  for (const auto* argument : arguments_of(call)) place(*argument, argument_alignment, end);
  return end;
}

symbol_table::declared_name symbol_table::look_up(std::string_view name, u32 scope) const {
  constexpr std::size_t most_digits = 20;  // Of a number of 64 bits.
  const std::size_t stem = std::max(name.find_last_not_of("0123456789") + 1,
                                    name.size() - std::min(name.size(), most_digits));
  for (; scope != ptx::no_index; scope = body_.scopes[scope].parent) {
    const auto& names = body_.scopes[scope].declarations;
    // %r12 may be declared as itself, or by %r<13>, or by %r1<3>.
    for (std::size_t length = stem; length <= name.size(); ++length) {
      const auto found = names.find(name.substr(0, length));
      if (found == names.end()) continue;
      const ptx::declaration& declared = body_.declarations[found->second];
      if (length == name.size() && declared.range == 0) return {&declared};
      u64 number = UINT64_MAX;
      std::from_chars(name.data() + length, name.data() + name.size(), number);
      if (number < declared.range) return {&declared, number};
    }
  }
  return {};
}

std::optional<symbol> symbol_table::find(std::string_view name, u32 scope) {
  const declared_name found = look_up(name, scope);
  if (found.declaration == nullptr) return outer_symbol(name);
  if (found.declaration->space == ".reg") return register_symbol(found);
  return variable_symbol(*found.declaration);
}

symbol symbol_table::register_symbol(const declared_name& name) {
  const std::pair key{name.declaration, name.number};
  if (const auto known = register_symbols_.find(key); known != register_symbols_.end()) {
    return known->second;
  }
  if (name.declaration->elements != 1) throw unsupported("vector registers are not supported");
  const ptx_type type = type_of(*name.declaration);
  const symbol fresh{
      .operand = {.kind = type == ptx_type::pred ? operand_kind::predicate : operand_kind::reg,
                  .bytes = static_cast<u8>(std::min<unsigned>(size_of(type), sizeof(u64))),
                  .index = static_cast<u32>(registers_.size())},
      .is_pair = type == ptx_type::b128};
  registers_.insert(registers_.end(), fresh.is_pair ? 2 : 1, fresh.operand);
  return register_symbols_[key] = fresh;
}

symbol symbol_table::variable_symbol(const ptx::declaration& declared) {
  if (declared.space == ".shared") {
    return constant_symbol(shared_.shared_offsets.at(&declared), state_space::shared);
  }
  const auto offset = frame_offsets_.find(&declared);
  if (offset == frame_offsets_.end()) {
    throw unsupported("the " + std::string(declared.space) + " variable " +
                      ptx::in_quotes(declared.name) + " is not supported inside a function");
  }
  return {{.kind = operand_kind::frame, .bytes = sizeof(u64), .value = offset->second},
          state_space::local};
}

/// A parameter, or something at the module's top level.
std::optional<symbol> symbol_table::outer_symbol(std::string_view name) {
  for (std::size_t i = 0; i < header_.parameters.size(); ++i) {
    if (header_.parameters[i].name != name) continue;
    if (!header_.is_kernel) return variable_symbol(header_.parameters[i]);
    return constant_symbol(shared_.kernel.parameters[i].offset, state_space::param);
  }
  for (const ptx::declaration& result : header_.results) {
    if (result.name == name) return variable_symbol(result);
  }
  module_image& image = *shared_.image;
  if (const ptx::function* function = image.function(name)) {
    return constant_symbol(image.address_of(*function), state_space::generic);
  }
  const ptx::declaration* declared = image.declaration(name);
  if (declared == nullptr) return std::nullopt;
  if (declared->space == ".shared") return variable_symbol(*declared);
  const device_allocation* variable = image.variable(name);
  if (variable == nullptr) {
    throw unsupported(ptx::in_quotes(name) + defined_nowhere);
  }
  return constant_symbol(variable->address, variable->kind == allocation_kind::constant
                                                ? state_space::constant
                                                : state_space::global);
}

std::optional<u32> symbol_table::label(std::string_view name, u32 scope) const {
  const u32* statement = find_outwards(body_, &ptx::scope::labels, name, scope);
  return statement == nullptr ? std::nullopt : std::optional(*statement);
}

const std::vector<std::string_view>* symbol_table::branch_table(std::string_view name,
                                                                u32 scope) const {
  return find_outwards(body_, &ptx::scope::branch_tables, name, scope);
}

}  // namespace scanlab::emulator
