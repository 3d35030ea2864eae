// A function's body: statements, and the scopes that hold its registers, variables and labels.
#include <map>
#include <tuple>

#include "verify/emulator/ptx/grammar.hpp"
#include "verify/emulator/ptx/parser.hpp"

namespace scanlab::emulator::ptx {
namespace {

constexpr unsigned max_scope_depth = 256;

class body_parser {
 public:
  explicit body_parser(excerpt source) : input_(source) { body_.scopes.emplace_back(); }

  function_body parse() && {
    while (!input_.at(token_kind::end)) parse_item();
    return std::move(body_);
  }

 private:
  using place = std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>;

  void parse_item() {
    if (input_.accept("{")) {
      open_scope();
    } else if (depth_ > 0 && input_.accept("}")) {
      scope_ = body_.scopes[scope_].parent;
      --depth_;
    } else if (input_.accept(".loc")) {
      parse_location();
    } else if (input_.accept(".pragma")) {
      skip_past(input_, ";");
    } else if (input_.at(token_kind::directive)) {
      declare();
    } else if (!input_.accept(";")) {
      parse_label_or_statement();
    }
  }

  void open_scope() {
    if (++depth_ > max_scope_depth) malformed(input_.peek().line, "braces nest too deeply");
    body_.scopes.push_back({.parent = scope_});
    scope_ = static_cast<std::uint32_t>(body_.scopes.size() - 1);
  }

  void declare() {
    for (const declaration& declared : parse_declarations(input_)) {
      body_.scopes[scope_].declarations[declared.name] =
          static_cast<std::uint32_t>(body_.declarations.size());
      body_.declarations.push_back(declared);
    }
  }

  place parse_place() {
    const std::uint64_t file = parse_integer(input_);
    const auto line = static_cast<std::uint32_t>(parse_integer(input_));
    return {file, line, static_cast<std::uint32_t>(parse_integer(input_))};
  }

  /// `inlined_at` names its caller by place alone. The latest `.loc` at that place is the one.
  std::uint32_t parse_caller() {
    const place call = parse_place();
    const auto known = latest_.find(call);
    return known != latest_.end() ? known->second : add_location(call, no_index);
  }

  std::uint32_t add_location(const place& here, std::uint32_t caller) {
    const auto [file, line, column] = here;
    body_.locations.push_back({file, line, column, caller});
    return latest_[here] = static_cast<std::uint32_t>(body_.locations.size() - 1);
  }

  void parse_location() {
    const place here = parse_place();
    std::uint32_t caller = no_index;
    if (input_.accept(",")) {
      input_.expect("function_name");
      skip_past(input_, "inlined_at");
      caller = parse_caller();
    }
    const std::uint32_t added = add_location(here, caller);
    // Line 0 is code of the compiler's own. The nearest real line serves a reader better.
    if (body_.locations[added].line != 0) {
      location_ = added;
    } else if (caller != no_index) {
      location_ = caller;
    }
  }

  void parse_label(const token& label) {
    scope& names = body_.scopes[scope_];
    if (input_.accept(".branchtargets")) {
      do {
        names.branch_tables[label.text].push_back(input_.expect(token_kind::name, "a label"));
      } while (input_.accept(","));
      input_.expect(";");
    } else if (input_.accept(".callprototype") || input_.accept(".calltargets")) {
      skip_past(input_, ";");
    } else if (!names.labels.try_emplace(label.text, body_.statements.size()).second) {
      malformed(label.line, "the label " + in_quotes(label.text) + " is defined twice");
    }
  }

  void parse_label_or_statement() {
    const token first = input_.peek();
    statement parsed{.scope = scope_, .location = location_};
    if (input_.accept("@")) parsed.guard = parse_guard();
    parsed.opcode = input_.expect(token_kind::name, "an instruction");
    if (!parsed.guard && input_.accept(":")) return parse_label(first);

    while (input_.at(token_kind::directive)) parsed.modifiers.push_back(input_.next().text);
    while (!input_.at(";")) {
      if (!parsed.operands.empty() && !input_.accept(",")) input_.unexpected("',' or ';'");
      parsed.operands.push_back(parse_operand(input_));
    }
    parsed.source = between(first, input_.next());
    body_.statements.push_back(std::move(parsed));
  }

  operand parse_guard() {
    const bool negated = input_.accept("!");
    return {.form = operand_form::name,
            .negated = negated,
            .name = input_.expect(token_kind::name, "a predicate")};
  }

  lexer input_;
  function_body body_;
  std::uint32_t scope_ = 0;
  unsigned depth_ = 0;
  std::uint32_t location_ = no_index;
  std::map<place, std::uint32_t> latest_;
};

}  // namespace

function_body parse_body(excerpt body) { return body_parser(body).parse(); }

}  // namespace scanlab::emulator::ptx
