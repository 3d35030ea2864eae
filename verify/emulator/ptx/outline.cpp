// The top level of a module: its target, files, variables and function headers.
#include <charconv>

#include "verify/emulator/machine/errors.hpp"
#include "verify/emulator/ptx/grammar.hpp"
#include "verify/emulator/ptx/parser.hpp"

namespace scanlab::emulator::ptx {
namespace {

void parse_target(lexer& input, module_outline& outline) {
  constexpr std::string_view prefix = "sm_";
  do {
    const std::string_view target = input.expect(token_kind::name, "a target");
    if (target.starts_with(prefix)) {
      std::from_chars(target.data() + prefix.size(), target.data() + target.size(),
                      outline.architecture);
      outline.architecture_specific = target.ends_with('a') || target.ends_with('f');
    }
  } while (input.accept(","));
}

/// Undoes the escapes that nvcc writes for quotes, backslashes and bytes outside ASCII.
std::string unescape(std::string_view text) {
  constexpr std::size_t octal_digits = 3;
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      plain += text[i];
      continue;
    }
    const char* digits = text.data() + i + 1;
    unsigned char code = 0;
    const std::size_t room = std::min(octal_digits, text.size() - i - 1);
    const auto [stop, error] = std::from_chars(digits, digits + room, code, 8);
    plain += error == std::errc{} ? static_cast<char>(code) : *digits;
    i += error == std::errc{} ? static_cast<std::size_t>(stop - digits) : 1;
  }
  return plain;
}

void parse_file(lexer& input, module_outline& outline) {
  const std::uint64_t number = parse_integer(input);
  const std::string_view path = input.expect(token_kind::string, "a file name");
  outline.files[number] = unescape(path.substr(1, path.size() - 2));
  while (input.accept(",")) parse_integer(input);  // Its time and size.
}

std::vector<declaration> parse_parameters(lexer& input) {
  std::vector<declaration> parameters;
  if (!input.accept("(") || input.accept(")")) return parameters;
  do {
    parameters.push_back(parse_parameter(input));
  } while (input.accept(","));
  input.expect(")");
  return parameters;
}

std::vector<attribute> parse_attributes(lexer& input) {
  std::vector<attribute> attributes;
  while (input.at(token_kind::directive)) {
    if (input.accept(".pragma")) {
      skip_past(input, ";");
      continue;
    }
    attributes.push_back({.name = input.next().text});
    while (input.at(token_kind::number)) {
      attributes.back().values.push_back(parse_integer(input));
      input.accept(",");
    }
  }
  return attributes;
}

void parse_function(lexer& input, linkage linked, module_outline& outline) {
  function parsed{
      .line = input.peek().line, .is_kernel = input.next().text == ".entry", .linked = linked};
  parsed.results = parse_parameters(input);
  parsed.name = input.expect(token_kind::name, "a function's name");
  parsed.parameters = parse_parameters(input);
  parsed.attributes = parse_attributes(input);
  if (!input.accept(";")) parsed.body = input.skip_braces();

  const auto [known, is_new] =
      outline.function_index.try_emplace(parsed.name, outline.functions.size());
  if (is_new) {
    outline.functions.push_back(std::move(parsed));
  } else if (parsed.body) {
    function& earlier = outline.functions[known->second];
    if (earlier.body) malformed(parsed.line, in_quotes(parsed.name) + " is defined twice");
    earlier = std::move(parsed);
  }
}

void parse_alias(lexer& input, module_outline& outline) {
  const std::string_view alias = input.expect(token_kind::name, "a function's name");
  input.expect(",");
  const auto original = outline.function_index.find(input.peek().text);
  if (original == outline.function_index.end()) input.unexpected("a function's name");
  const std::size_t index = original->second;
  outline.function_index[alias] = index;
  skip_past(input, ";");
}

void parse_definition(lexer& input, module_outline& outline) {
  const bool external = input.accept(".extern");
  linkage linked = input.accept(".visible") ? linkage::visible : linkage::own;
  if (input.accept(".weak") || input.accept(".common")) linked = linkage::weak;
  if (input.at(".entry") || input.at(".func")) {
    parse_function(input, linked, outline);
  } else if (input.at(".global") || input.at(".const") || input.at(".shared")) {
    for (declaration& variable : parse_declarations(input)) {
      variable.external = external;
      variable.linked = linked;
      if (!external || !outline.variables.contains(variable.name)) {
        outline.variables[variable.name] = variable;
      }
    }
  } else {
    input.unexpected("a function or a variable");
  }
}

void parse_top_level(lexer& input, module_outline& outline) {
  if (input.accept(".target")) {
    parse_target(input, outline);
  } else if (input.accept(".address_size")) {
    if (parse_integer(input) != 64) throw unsupported("only 64-bit PTX is supported");
  } else if (input.accept(".file")) {
    parse_file(input, outline);
  } else if (input.accept(".section")) {
    input.next();
    input.skip_braces();
  } else if (input.accept(".pragma")) {
    skip_past(input, ";");
  } else if (input.accept(".alias")) {
    parse_alias(input, outline);
  } else {
    parse_definition(input, outline);
  }
}

/// `x`, `generic(x)+4`, or either inside a mask.
initial_value parse_initial_value(lexer& input) {
  const auto parse_value = [&] {
    if (!input.accept("generic")) return parse_operand(input);
    input.expect("(");
    operand variable = parse_operand(input);
    input.expect(")");
    if (input.accept("+")) variable.value += parse_integer(input);
    return variable;
  };
  initial_value element{.value = parse_value()};
  if (input.accept("(")) {
    element.byte_mask = element.value.value;
    element.value = parse_value();
    input.expect(")");
  }
  return element;
}

}  // namespace

module_outline parse_outline(std::string_view text) {
  lexer input({text.substr(0, text.find('\0'))});  // Fat binaries pad their PTX with zeros.
  input.expect(".version");
  input.expect(token_kind::number, "a version");
  module_outline outline;
  while (!input.at(token_kind::end)) parse_top_level(input, outline);
  if (outline.architecture == 0) malformed(1, "there is no .target");
  return outline;
}

std::vector<initial_value> parse_initializer(excerpt initializer) {
  lexer input(initializer);
  std::vector<initial_value> elements;
  while (!input.at(token_kind::end)) {
    if (!elements.empty()) input.expect(",");
    elements.push_back(parse_initial_value(input));
  }
  return elements;
}

}  // namespace scanlab::emulator::ptx
