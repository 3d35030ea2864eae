#include "verify/grader/runner/host_code.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace scanlab::grader {
namespace {

using token_list = std::vector<source_token>;

/// Deeper scopes are taken whole, which bounds the recursion.
constexpr int deepest_scope = 64;

template <class Words, class Others>
bool has_any(const Words& words, const Others& wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

/// The tokens that give the file its structure. Where the branches of an #if each open a brace,
/// only the first counts; and what lies under `#if 0` need not be code.
token_list structure_of(const token_list& tokens) {
  token_list code;
  std::vector<int> braces_at_if;
  std::size_t skipped_if = 0;  // Its nesting, from 1.
  int braces = 0;
  for (const source_token& token : tokens) {
    if (token.text.starts_with("#if")) {
      braces_at_if.push_back(braces);
      if (skipped_if == 0 && token.rest == std::vector<std::string>{"0"})
        skipped_if = braces_at_if.size();
    } else if (token.text.starts_with("#el") && !braces_at_if.empty()) {
      if (skipped_if == 0 || skipped_if == braces_at_if.size())
        skipped_if = braces == braces_at_if.back() ? 0 : braces_at_if.size();
    } else if (token.text == "#endif" && !braces_at_if.empty()) {
      if (skipped_if == braces_at_if.size()) skipped_if = 0;
      braces_at_if.pop_back();
    } else if (skipped_if == 0 && !token.is_directive()) {
      braces += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
      code.push_back(token);
    }
  }
  return code;
}

/// Moves from an opening bracket to just past its partner.
void skip_brackets(const token_list& code, std::size_t& at) {
  const std::string open = code[at].text;
  const std::string close = open == "(" ? ")" : "}";
  for (int depth = 0; at < code.size();) {
    depth += static_cast<int>(code[at].text == open) - static_cast<int>(code[at].text == close);
    ++at;
    if (depth == 0) return;
  }
}

bool is_at(const token_list& code, std::size_t at, std::initializer_list<std::string_view> texts) {
  return at < code.size() && std::ranges::count(texts, code[at].text) > 0;
}

}  // namespace

mixed_source::mixed_source(std::string code) : text_(std::move(code)), tokens_(tokens_of(text_)) {
  for (const source_token& token : tokens_) {
    if (token.text == "#define" && has_any(token.rest, device_marks_))
      device_marks_.push_back(token.rest.front());
  }
  const token_list structure = structure_of(tokens_);
  for (std::size_t at = 0; at < structure.size(); ++at) read_scope(structure, at, 0);
}

/// Stops at the closing brace.
void mixed_source::read_scope(const token_list& code, std::size_t& at, int depth) {
  while (at < code.size() && code[at].text != "}") {
    if (is_at(code, at, {"public", "protected", "private", ":"})) {
      ++at;
    } else {
      read_declaration(code, at, depth);
    }
  }
}

void mixed_source::read_declaration(const token_list& code, std::size_t& at, int depth) {
  declaration found{.begin = code[at].begin};
  bool has_parameters = false;
  std::size_t constexpr_at = std::string::npos;
  while (at < code.size() && code[at].text != "}") {
    if (code[at].text == "(") {
      has_parameters |= !is_at(code, at - 1, {"alignas", "__align__", "__attribute__"});
      skip_brackets(code, at);
    } else if (code[at].text != "{") {
      if (is_at(code, at, {"constexpr", "consteval"})) constexpr_at = code[at].begin;
      if (code[at].text == "=" && !has_any(found.head, std::array{"operator"}))
        constexpr_at = std::string::npos;
      if (code[at++].text == ";") break;
      found.head.push_back(code[at - 1].text);
    } else {
      const bool is_namespace = has_any(found.head, std::array{"namespace"}) ||
                                (found.head.size() == 2 && found.head[0] == "extern");
      const bool is_class = has_any(found.head, std::array{"struct", "class", "union"}) &&
                            !has_any(found.head, std::array{"enum"}) && !has_parameters &&
                            found.head.back() != "=";
      if ((is_namespace || is_class) && depth < deepest_scope) {
        read_scope(code, ++at, depth + 1);
        at = std::min(at + 1, code.size());
      } else {
        skip_brackets(code, at);
      }
      if (is_namespace) return;
      if (has_parameters) found.constexpr_at = constexpr_at;
      // A function ends with its body. Braces in a list of initialisers are followed by more.
      if (has_parameters && !is_at(code, at, {",", "{", "(", ".", ";", "catch"})) break;
    }
  }
  found.end = code[at - 1].end;
  declarations_.push_back(std::move(found));
}

bool mixed_source::share_constexpr_functions() {
  if (std::exchange(shares_constexpr_, true)) return false;
  std::set<std::size_t, std::greater<>> places;
  for (const declaration& each : declarations_) {
    if (each.constexpr_at != text_.npos && !each.is_left_out && !has_any(each.head, device_marks_))
      places.insert(each.constexpr_at);
  }
  // Not spelt __device__, so that the function can still be left out if it needs the host.
  for (const std::size_t place : places) text_.insert(place, "__attribute__((device)) ");
  *this = mixed_source(text_);
  shares_constexpr_ = true;
  return !places.empty();
}

std::vector<std::string> mixed_source::leave_out(std::size_t line, std::size_t column) {
  std::size_t start = 0;
  for (; line > 1 && start < text_.size(); --line)
    start = std::min(text_.find('\n', start), text_.size() - 1) + 1;
  const std::size_t place = std::min(start + column, text_.find('\n', start) - 1);
  const auto found = std::ranges::find_if(declarations_, [&](const declaration& each) {
    return each.begin <= place && place < each.end;
  });
  if (found == declarations_.end() || found->is_left_out || has_any(found->head, device_marks_))
    return {};
  found->is_left_out = true;
  for (auto token = std::ranges::lower_bound(tokens_, found->begin, {}, &source_token::begin);
       token != tokens_.end() && token->begin < found->end; ++token) {
    if (token->is_directive()) continue;
    for (std::size_t at = token->begin; at < token->end; ++at) {
      if (text_[at] != '\n') text_[at] = ' ';
    }
  }
  return found->head;
}

}  // namespace scanlab::grader
