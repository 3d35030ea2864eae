#include <scanlab/testing/detail/test_case.hpp>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace scanlab::detail::kit {
namespace {

/// Removes the text up to the next separator, or all of it, and returns that part.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

void set_field(test_case& recipe, std::string_view name, std::string_view digits) {
  const auto* field = std::ranges::find(case_fields, name, &case_field::name);
  const std::string quoted = "the replay token's '" + std::string(name) + "'";
  if (field == case_fields.end()) throw std::invalid_argument(quoted + " is no field of a case");
  const std::uint64_t value = parse_number(digits, quoted);
  if (value < field->least || value > field->most) {
    throw std::invalid_argument(quoted + " must be from " + std::to_string(field->least) + " to " +
                                std::to_string(field->most));
  }
  recipe.*field->member = value;
}

}  // namespace

std::uint64_t parse_number(std::string_view text, std::string_view name) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc{} && end == text.data() + text.size()) return value;
  throw std::invalid_argument(std::string(name) + " must be a whole number, not '" +
                              std::string(text) + "'");
}

std::optional<tiling> test_case::shape() const {
  if (threads == 0) return std::nullopt;
  return tiling{static_cast<int>(threads), static_cast<int>(items), static_cast<int>(window)};
}

void test_case::set_shape(tiling shape) {
  threads = shape.threads;
  items = shape.items_per_thread;
  window = shape.window;
}

testing::schedule test_case::order() const { return {schedules.at(schedule), seed}; }

std::string test_case::to_text() const {
  std::string fields;
  for (const case_field& field : case_fields) {
    if (this->*field.member == test_case{}.*field.member) continue;
    if (!fields.empty()) fields += ',';
    fields += std::string(field.name) + '=' + std::to_string(this->*field.member);
  }
  return fields;
}

std::string replay_token::to_text() const {
  return std::string(version) + '/' + tier + '/' + algebra + '/' + recipe.to_text();
}

replay_token replay_token::parse(std::string_view text) {
  if (const std::string_view given = take_until(text, '/'); given != version) {
    throw std::invalid_argument("the replay token is of version '" + std::string(given) +
                                "', and this suite reads " + std::string(version));
  }
  replay_token token;
  token.tier = take_until(text, '/');
  token.algebra = take_until(text, '/');
  while (!text.empty()) {
    std::string_view assignment = take_until(text, ',');
    const std::string_view name = take_until(assignment, '=');
    set_field(token.recipe, name, assignment);
  }
  return token;
}

}  // namespace scanlab::detail::kit
