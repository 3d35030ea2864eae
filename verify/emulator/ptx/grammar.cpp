#include "verify/emulator/ptx/grammar.hpp"

#include <bit>
#include <charconv>

namespace scanlab::emulator::ptx {
namespace {

constexpr unsigned max_operand_depth = 8;
constexpr std::uint64_t max_elements = std::uint64_t{1} << 40U;

template <class T, class... Format>
T read_digits(const token& literal, std::string_view digits, Format... format) {
  T value{};
  const auto [stop, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, format...);
  if (error != std::errc{} || stop != digits.data() + digits.size()) {
    malformed(literal.line, in_quotes(literal.text) + " is not a number of 64 bits");
  }
  return value;
}

operand parse_number(lexer& input) {
  if (!input.at(token_kind::number)) input.unexpected("an operand");
  const token literal = input.next();
  std::string_view text = literal.text;
  if (text.back() == 'U') text.remove_suffix(1);
  const auto digits = [&](operand_form form, std::size_t prefix, int base) {
    return operand{.form = form,
                   .value = read_digits<std::uint64_t>(literal, text.substr(prefix), base)};
  };
  constexpr char lower_case = 0x20;
  switch (text.size() > 2 && text[0] == '0' ? text[1] | lower_case : 0) {
    case 'x':
      return digits(operand_form::integer, 2, 16);
    case 'b':
      return digits(operand_form::integer, 2, 2);
    case 'f':
      return digits(operand_form::f32, 2, 16);
    case 'd':
      return digits(operand_form::f64, 2, 16);
    default:
      break;
  }
  if (text.find_first_of(".eE") != std::string_view::npos) {
    return {.form = operand_form::f64,
            .value = std::bit_cast<std::uint64_t>(read_digits<double>(literal, text))};
  }
  return digits(operand_form::integer, 0, text[0] == '0' ? 8 : 10);
}

operand parse_signed_number(lexer& input) {
  const bool negative = input.accept("-");
  const bool inverted = !negative && input.accept("~");
  operand number = parse_number(input);
  if (inverted) number.value = ~number.value;
  if (negative && number.form == operand_form::integer) number.value = 0 - number.value;
  if (negative && number.form == operand_form::f32) number.value ^= std::uint64_t{1} << 31U;
  if (negative && number.form == operand_form::f64) number.value ^= std::uint64_t{1} << 63U;
  return number;
}

/// A name or a number, and the offsets added to it.
operand parse_simple_operand(lexer& input) {
  operand result;
  const bool negated = input.accept("!");
  if (input.at(token_kind::name)) {
    result = {.form = operand_form::name, .name = input.next().text};
    if (input.at(token_kind::directive)) result.component = input.next().text;
  } else {
    result = parse_signed_number(input);
  }
  result.negated = negated;
  while (input.accept("+") || input.at("-")) result.value += parse_integer(input);
  return result;
}

operand parse_nested_operand(lexer& input, unsigned depth);

operand parse_items(lexer& input, operand_form form, std::string_view close, unsigned depth) {
  if (depth == max_operand_depth) malformed(input.peek().line, "brackets nest too deeply");
  operand group{.form = form};
  if (input.accept(close)) return group;
  do {
    group.items.push_back(parse_nested_operand(input, depth + 1));
  } while (input.accept(","));
  input.expect(close);
  return group;
}

operand parse_single_operand(lexer& input, unsigned depth) {
  if (input.accept("[")) return parse_items(input, operand_form::address, "]", depth);
  if (input.accept("{")) return parse_items(input, operand_form::vector, "}", depth);
  if (input.accept("(")) return parse_items(input, operand_form::list, ")", depth);
  return parse_simple_operand(input);
}

operand parse_nested_operand(lexer& input, unsigned depth) {
  operand first = parse_single_operand(input, depth);
  if (!input.accept("|")) return first;
  return {.form = operand_form::pair, .items = {first, parse_simple_operand(input)}};
}

void multiply_elements(lexer& input, declaration& declared, std::uint64_t factor) {
  if (factor != 0 && declared.elements > max_elements / factor) {
    malformed(input.peek().line, "this array is too large");
  }
  declared.elements *= factor;
}

declaration parse_qualifiers(lexer& input) {
  declaration common{.line = input.peek().line};
  common.space = input.expect(token_kind::directive, "a state space");
  bool about_pointee = false;  // What follows `.ptr` describes the memory pointed at.
  while (input.at(token_kind::directive)) {
    const std::string_view qualifier = input.next().text;
    if (qualifier == ".align") {
      const std::uint64_t alignment = parse_integer(input);
      if (!std::has_single_bit(alignment)) malformed(common.line, ".align needs a power of two");
      if (!about_pointee) common.alignment = alignment;
    } else if (qualifier == ".attribute") {
      input.expect("(");
      common.managed = input.at(".managed");
      skip_past(input, ")");
    } else if (qualifier == ".v2" || qualifier == ".v4") {
      multiply_elements(input, common, qualifier == ".v2" ? 2 : 4);
    } else if (qualifier == ".ptr") {
      about_pointee = true;
    } else if (!about_pointee) {
      common.type = qualifier;
    }
  }
  if (common.type.empty()) input.unexpected("a type");
  return common;
}

declaration parse_declarator(lexer& input, declaration declared) {
  declared.name = input.expect(token_kind::name, "a name");
  if (input.accept("<")) {
    declared.range = parse_integer(input);
    input.expect(">");
  }
  while (input.accept("[")) {
    multiply_elements(input, declared, input.at("]") ? 0 : parse_integer(input));
    input.expect("]");
  }
  return declared;
}

excerpt skip_initializer(lexer& input) {
  if (input.at("{")) return input.skip_braces();
  const token first = input.peek();
  while (!input.at(";") && !input.at(",") && !input.at(token_kind::end)) input.next();
  return between(first, input.peek());
}

}  // namespace

std::uint64_t parse_integer(lexer& input) {
  const std::uint32_t line = input.peek().line;
  const operand number = parse_signed_number(input);
  if (number.form != operand_form::integer) malformed(line, "expected an integer");
  return number.value;
}

operand parse_operand(lexer& input) { return parse_nested_operand(input, 0); }

declaration parse_parameter(lexer& input) {
  return parse_declarator(input, parse_qualifiers(input));
}

std::vector<declaration> parse_declarations(lexer& input) {
  const declaration common = parse_qualifiers(input);
  std::vector<declaration> declared;
  do {
    declared.push_back(parse_declarator(input, common));
    if (input.accept("=")) declared.back().initializer = skip_initializer(input);
  } while (input.accept(","));
  input.expect(";");
  return declared;
}

excerpt between(const token& first, const token& end) {
  return {{std::to_address(first.text.begin()), std::to_address(end.text.begin())}, first.line};
}

void skip_past(lexer& input, std::string_view last) {
  while (!input.at(last) && !input.at(token_kind::end)) input.next();
  input.expect(last);
}

}  // namespace scanlab::emulator::ptx
