// PTX as it is written, with no meaning attached. Every string_view points into the module's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "verify/emulator/ptx/lexer.hpp"

namespace scanlab::emulator::ptx {

enum class operand_form : std::uint8_t {
  name,     ///< `name`, plus the offset `value`.
  integer,  ///< `value`
  f32,      ///< `value` has the bits.
  f64,
  address,  ///< `[items]`
  vector,   ///< `{items}`
  list,     ///< `(items)`
  pair,     ///< `items[0]|items[1]`
};

struct operand {
  operand_form form = operand_form::integer;
  bool negated = false;  ///< `!p`
  std::string_view name;
  std::string_view component;  ///< The `.x` of `%tid.x`.
  std::uint64_t value = 0;
  std::vector<operand> items;
};

/// One element of a variable's initial value.
struct initial_value {
  operand value;
  std::uint64_t byte_mask = 0;  ///< `0xFF00(x)` is the second byte of x's address.
};

/// Who may use a function or a variable that a module defines.
enum class linkage : std::uint8_t {
  own,
  visible,
  weak,  ///< Several modules may define it, as they do a template, and all use the first.
};

/// A register, a variable or a parameter.
struct declaration {
  std::string_view space;
  std::string_view type;
  std::string_view name;
  std::uint32_t line = 0;
  std::uint64_t alignment = 0;  ///< 0 if none is given.
  std::uint64_t elements = 1;   ///< 0 for `name[]`.
  std::uint64_t range = 0;      ///< `%r<5>` declares %r0 to %r4.
  bool external = false;
  bool managed = false;
  linkage linked = linkage::own;
  std::optional<excerpt> initializer;  ///< Tables can be large, so it is parsed on first use.
};

/// A directive between a function's parameters and its body, such as `.maxntid 256, 1, 1`.
struct attribute {
  std::string_view name;
  std::vector<std::uint64_t> values;
};

struct function {
  std::string_view name;
  std::uint32_t line = 0;
  bool is_kernel = false;
  linkage linked = linkage::own;
  std::vector<declaration> results;
  std::vector<declaration> parameters;
  std::vector<attribute> attributes;
  std::optional<excerpt> body;  ///< Parsed on first use. A prototype has none.
};

struct module_outline {
  unsigned architecture = 0;
  bool architecture_specific = false;  ///< Its target has a suffix, as sm_90a has.
  std::vector<function> functions;
  std::unordered_map<std::string_view, std::size_t> function_index;
  std::unordered_map<std::string_view, declaration> variables;
  std::unordered_map<std::uint64_t, std::string> files;
};

inline constexpr std::uint32_t no_index = UINT32_MAX;

/// A `.loc` directive.
struct location {
  std::uint64_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t inlined_at = no_index;  ///< An earlier one of the same body.
};

/// The names that one `{ }` declares.
struct scope {
  std::uint32_t parent = no_index;
  std::unordered_map<std::string_view, std::uint32_t> declarations;  ///< Indices into the body's.
  std::unordered_map<std::string_view, std::uint32_t> labels;  ///< The statement that follows.
  std::unordered_map<std::string_view, std::vector<std::string_view>> branch_tables;
};

struct statement {
  std::optional<operand> guard;
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<operand> operands;
  std::uint32_t scope = 0;
  std::uint32_t location = no_index;
  excerpt source;
};

struct function_body {
  std::vector<statement> statements;
  std::vector<declaration> declarations;
  std::vector<scope> scopes;  ///< The outermost comes first.
  std::vector<location> locations;
};

}  // namespace scanlab::emulator::ptx
