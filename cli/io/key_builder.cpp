#include "cli/io/key_builder.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

std::string_view take_line(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find('\n'));
  lines.remove_prefix(line.size() + 1);
  return line;
}

bool has_leading_zero(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  return number.size() > 1 && number[0] == '0' && is_digit(number[1]);
}

/// Two numbers that are spelled this way, with no sign or digit to spare, are equal only if their
/// texts are.
bool is_shortest(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  if (!is_digit(number.front())) return false;
  const std::string_view rest(std::ranges::find_if_not(number, is_digit), number.end());
  return rest.empty() || (rest[0] == '.' && is_integer_spelling(rest.substr(1)) &&
                          rest.back() != '0' && number.size() <= exact_digits);
}

/// Whether two spellings have one value. Zeros and NaNs are left out, as they tie by definition.
bool any_merge(const column& numbers, std::string_view spellings) {
  // Hashes of the spellings by value. The table is flat, since a map would triple the reading time.
  std::vector<std::pair<double, std::size_t>> seen(size_of(numbers) * 3 / 2 + 1);
  for (std::size_t row = 0; !spellings.empty(); ++row) {
    const std::size_t spelling = std::hash<std::string_view>{}(take_line(spellings));
    const auto value = static_cast<double>(value_at(numbers, row));
    if (value == 0 || std::isnan(value)) continue;
    std::size_t slot = std::hash<double>{}(value) % seen.size();
    while (seen[slot].first != 0 && seen[slot].first != value) slot = (slot + 1) % seen.size();
    if (seen[slot].first == value && seen[slot].second != spelling) return true;
    seen[slot] = {value, spelling};
  }
  return false;
}

}  // namespace

bool key_builder::add(std::string_view text, std::string_view as_number) {
  if (all_numbers() && !has_leading_zero(as_number) &&
      numbers_.add(as_number) == parse_status::ok) {
    spellings_.append(text).push_back('\n');
    may_merge_ = may_merge_ || !is_shortest(text) || text.size() != as_number.size();
    return true;
  }
  if (all_numbers()) become_text();
  return add_text(text);
}

key_column key_builder::finish() {
  const bool stay_numbers = all_numbers() && !numbers_.loses_digits() &&
                            !(may_merge_ && any_merge(numbers_.values, spellings_));
  if (stay_numbers) return {std::move(numbers_.values), {}};
  become_text();
  return rank_texts();
}

void key_builder::become_text() {
  numbers_ = number_builder();
  for (std::string_view rest = spellings_; !rest.empty();) add_text(take_line(rest));
  std::string().swap(spellings_);
}

bool key_builder::add_text(std::string_view text) {
  const auto [entry, is_new] = id_of_text_.try_emplace(std::string(text), std::ssize(id_of_text_));
  ids_.push_back(entry->second);
  return !is_new || is_utf8(text);
}

/// Where most keys are numbers, 9 must still come before 10. Words then follow the numbers.
key_column key_builder::rank_texts() {
  std::vector<std::tuple<double, std::string, std::int64_t>> entries;
  entries.reserve(id_of_text_.size());
  std::string scratch;
  for (const auto& [text, id] : std::exchange(id_of_text_, {})) {
    double number = 0;
    const parse_status status = parse_number(plain_spelling(text, thousands_, scratch), number);
    if (status != parse_status::ok || std::isnan(number)) number = INFINITY;
    entries.emplace_back(number, to_composed(text), id);
  }
  const auto is_word = [](const auto& entry) { return std::get<double>(entry) == INFINITY; };
  if (2 * std::ranges::count_if(entries, is_word) > std::ssize(entries)) {
    for (auto& entry : entries) std::get<double>(entry) = 0;
  }
  std::ranges::sort(entries);

  std::vector<std::string> names;
  std::vector<std::int64_t> rank_of_id(entries.size());
  for (auto& [number, text, id] : entries) {
    if (names.empty() || names.back() != text) names.push_back(std::move(text));
    rank_of_id[id] = std::ssize(names) - 1;
  }
  for (std::int64_t& id : ids_) id = rank_of_id[id];
  return {std::move(ids_), std::move(names)};
}

}  // namespace scanlab::cli
