#include <scanlab/testing/detail/inputs.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace scanlab::detail::kit {
namespace {

/// The extremes of an integer. For a float: zeros, infinities and NaNs, of both signs.
std::uint64_t edge_bits(std::size_t size, std::uint64_t random) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * std::min(size, sizeof random) - 1);
  const std::uint64_t infinity = size == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
  const std::array magnitudes{std::uint64_t{0}, sign - 1, infinity, infinity + 1};
  return magnitudes.at(random % magnitudes.size()) | (random / magnitudes.size() % 2 * sign);
}

}  // namespace

bool inputs::choose(const std::string& name) {
  const bool yes = (recipe_.choices >> choices_made_++) % 2 == 1;
  if (yes) notes_ += "  " + name + "\n";
  return yes;
}

std::function<std::uint64_t(std::size_t)> inputs::random_sequence() {
  const std::uint64_t seed = random_at(recipe_.values, ++sequences_made_);
  return [seed, first = recipe_.first](std::size_t i) { return random_at(seed, first + i); };
}

std::uint64_t inputs::code_from(std::uint64_t random) const {
  return recipe_.bits < 64 ? random % (std::uint64_t{1} << recipe_.bits) : random;
}

items inputs::input(const std::string& name, std::size_t count) {
  return note(name, random_items(types().in, types().make_item, count));
}

items inputs::random_items(const item_type& type, const algebra::maker& make, std::size_t count) {
  const auto random = random_sequence();
  items made(type, count);
  for (std::size_t i = 0; i < count; ++i) make(code_from(random(i)), i + 1, made.at(i));
  return made;
}

items inputs::initial_value() {
  items made(types().in, 1);
  types().make_item(code_from(random_at(~recipe_.values, 0)), 0, made.at(0));
  return note("init", std::move(made));
}

std::vector<bool> inputs::marks() const {
  const auto divides = [](std::uint64_t step, std::uint64_t n) {
    return step > 0 && n % step == 0;
  };
  std::vector<bool> marked(length());
  for (std::size_t i = 0; i < length(); ++i) {
    marked[i] = divides(recipe_.period, i) ||
                divides(recipe_.scatter, random_at(recipe_.values, recipe_.first + i));
  }
  return marked;
}

items inputs::flags() {
  const auto random = random_sequence();
  const std::vector<bool> marked = marks();
  items made(flag_type, length());
  for (std::size_t i = 0; i < length(); ++i) {
    if (marked[i]) *made.at(i) = static_cast<std::byte>(1 + code_from(random(i)) % 0xff);
  }
  return note("flags", std::move(made));
}

items inputs::head_flags(const item_type& type) {
  const std::vector<bool> marked = marks();
  numbers heads(marked.begin(), marked.end());
  if (!heads.empty()) heads.front() = 1;
  return note("flags", items::of(type, heads));
}

items inputs::keys(const std::string& name) {
  return note(name, runs_of_keys(types().key, types().make_key));
}

items inputs::runs_of_keys(const item_type& type, const algebra::maker& make) {
  const auto random = random_sequence();
  const std::vector<bool> marked = marks();
  items made(type, length());
  std::uint64_t code = recipe_.values;
  for (std::size_t i = 0; i < length(); ++i) {
    if (marked[i]) code += 1 + random(i) % (algebra::key_codes - 1);
    make(code % algebra::key_codes, recipe_.first + i, made.at(i));
  }
  return made;
}

numbers inputs::offsets() {
  const auto random = random_sequence();
  const std::vector<bool> marked = marks();
  numbers made;
  for (std::size_t i = 0; i <= length(); ++i) {
    if (i > 0 && i < length() && !marked[i]) continue;
    // One offset in four is repeated, for one to three empty segments.
    const std::uint64_t code = code_from(random(i));
    made.insert(made.end(), code % 4 == 3 ? 2 + code / 4 % 3 : 1, static_cast<number>(i));
  }
  return made;
}

items inputs::odd_where_marked() {
  const auto random = random_sequence();
  const std::vector<bool> marked = marks();
  const bool inverted = choose("mostly odd");
  items made(types().in, length());
  for (std::size_t i = 0; i < length(); ++i) {
    const std::uint64_t code = code_from(random(i)) * 2 + (marked[i] != inverted ? 1 : 0);
    types().make_item(code, i + 1, made.at(i));
  }
  return note("in", std::move(made));
}

items inputs::sort_keys(const item_type& type) {
  const auto random = random_sequence();
  const std::vector<bool> marked = marks();
  const std::uint64_t bits = recipe().bits;
  std::uint64_t mask = bits < 64 ? (std::uint64_t{1} << bits) - 1 : ~std::uint64_t{0};
  if (choose("two digits to a byte")) mask &= 0x0180018001800180;
  items made(type, length());
  for (std::size_t i = 0; i < made.size(); ++i) {
    const std::uint64_t key = marked[i] ? edge_bits(type.size, random(i)) : random(i) & mask;
    std::memcpy(made.at(i), &key, std::min(type.size, sizeof key));
  }
  return made;
}

items inputs::note(const std::string& name, items values) {
  notes_ += "  " + name + " = " + values.to_text() + "\n";
  return values;
}

}  // namespace scanlab::detail::kit
