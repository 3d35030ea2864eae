#include <scanlab/testing/detail/problem.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <scanlab/testing/detail/inputs.hpp>

namespace scanlab::detail::kit {
namespace {

/// Nothing is known of the predicate, so each item is drawn until it agrees with its mark. Later
/// draws have fewer bits or are negated, which finds a zero, a small number or a negative one.
items kept_where_marked(inputs& make, const candidate& who) {
  constexpr std::uint64_t most_draws = 32;
  const auto random = make.random_sequence();
  const std::vector<bool> marked = make.marks();
  const bool inverted = make.recipe().choices % 2 == 1;
  items made(who.source.type, make.length());
  for (std::size_t i = 0; i < made.size(); ++i) {
    for (std::uint64_t draw = 0; draw < most_draws; ++draw) {
      const std::uint64_t code =
          make.code_from(random_at(random(i), draw) >> (4 * (draw / 2)) >> (draw / 8));
      who.source.make(draw % 2 == 0 ? code : ~code, i + 1, made.at(i));
      if (who.keeps(made.at(i)) == (marked[i] != inverted)) break;
    }
  }
  return made;
}

/// Sorts disagree on NaNs, on -0.0 and, with fast math, on subnormal numbers. So the first two
/// become 0, and the last a whole number.
items plain_sort_keys(inputs& make, const item_type& type) {
  items made = make.sort_keys(type);
  if (!type.is_float()) return made;
  const float_limits limits(type);
  numbers keys = made.to_numbers();
  for (number& key : keys) {
    if (std::isnan(key) || key == 0) key = 0;
    if (std::fabs(key) < limits.least_normal) key /= limits.least;
  }
  return items::of(type, keys);
}

/// Floats of either sign, from 1 to 4 in size.
items with_all_digits(inputs& make, const item_type& type, std::size_t count) {
  const auto make_item = [&](std::uint64_t code, std::size_t /*place*/, std::byte* item) {
    const number size = 1 + 3 * (static_cast<number>(random_at(code, 0)) * 0x1p-64L);
    type.from_number(code % 2 == 0 ? size : -size, item);
  };
  return make.random_items(type, make_item, count);
}

/// Rounds the items to multiples of a power of two, so large that the accumulator holds every sum
/// of them exactly. There is room left for an initial value that is one of the items.
items with_fewer_digits(const items& made, const item_type& accumulator) {
  numbers values = made.to_numbers();
  number total = 0;
  for (const number value : values) total += std::fabs(value);
  if (total == 0 || !std::isfinite(total)) return made;
  const number unit =
      std::ldexp(number{1}, std::ilogb(total * float_limits(accumulator).roundoff) + 2);
  for (number& value : values) value = std::trunc(value / unit) * unit;
  return items::of(made.type(), values);
}

bool can_have_all_digits(const candidate& who, const parameter& which) {
  const bool rounds = who.traits.has_own_reference ||
                      (which.is_folded && who.fold && who.fold->kind != folding::arithmetic::exact);
  return rounds && which.source.is_any_number && which.source.type.is_float() &&
         which.use != parameter::passing::out && which.use != parameter::passing::total;
}

items random_input(inputs& make, const candidate& who, const parameter& which, std::size_t count) {
  const item_source& source = which.source;
  const std::uint64_t digits = make.recipe().digits;
  if (digits == all_digits && can_have_all_digits(who, which))
    return with_all_digits(make, source.type, count);
  items made = make.random_items(source.type, source.make, count);
  if (digits == fewer_digits && who.fold) return with_fewer_digits(made, who.fold->accumulator);
  return made;
}

/// Throws if the type is too small for the last of the rising `values`.
items exactly(const parameter& which, const numbers& values) {
  items made = items::of(which.source.type, values);
  if (made.last().to_numbers()[0] == values.back()) return made;
  throw std::invalid_argument("the type of " + which.name +
                              " cannot hold this length: lower max_length");
}

items argument_for(inputs& make, const candidate& who, const parameter& which, std::size_t size,
                   const numbers& offsets) {
  using filling = parameter::filling;
  const item_type& type = which.source.type;
  if (which.is_result() && which.use != parameter::passing::in_out) return {type, size};
  const auto noted = [&](items made) { return make.note(which.name, std::move(made)); };
  switch (which.holds) {
    case filling::size:
      return items::of(type, {static_cast<number>(size)});
    case filling::head_flags:
      return make.head_flags(type);
    case filling::runs:
      return noted(make.runs_of_keys(type, which.source.make));
    case filling::kept_or_not:
      return noted(kept_where_marked(make, who));
    case filling::offsets:
      return noted(exactly(which, offsets));
    case filling::places: {
      numbers places(size);
      std::iota(places.begin(), places.end(), number{0});
      return noted(items::of(type, places));
    }
    case filling::sort_keys:
      if (which.source.is_any_number) return noted(plain_sort_keys(make, type));
      break;
    case filling::random:
      break;
  }
  return noted(random_input(make, who, which, size));
}

items as_accumulators(const items& values, const folding& fold) {
  items wide(fold.accumulator, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) fold.widen(values.at(i), wide.at(i));
  return wide;
}

bool uses_size(const candidate& who, unsigned size) {
  return std::ranges::any_of(who.parameters,
                             [&](const parameter& each) { return (each.size.uses & size) != 0; });
}

}  // namespace

case_needs needs_of(const candidate& who) {
  case_needs needs{uses_size(who, size_rule::matrix), uses_size(who, size_rule::k)};
  if (who.fold && who.fold->kind == folding::arithmetic::sum &&
      who.source.type.to_number != nullptr)
    needs.digits = fewer_digits;
  for (const parameter& each : who.parameters) {
    if (can_have_all_digits(who, each)) needs.digits = all_digits;
  }
  return needs;
}

problem pose(const candidate& who, const testing::options& limits, const test_case& recipe,
             std::string& notes) {
  const item_type& item = who.source.type;
  const algebra types{who.source.name, item, item, item, who.source.make, {}};
  inputs make(types, recipe, notes);
  problem posed{{.length = recipe.length, .width = recipe.length, .k = recipe.k}};
  if (recipe.width != 0) {
    posed.sizes.rows = recipe.length / recipe.width;
    posed.sizes.width = recipe.width;
  }
  const numbers offsets = uses_size(who, size_rule::segments) ? make.offsets() : numbers(1);
  posed.sizes.segments = offsets.size() - 1;

  std::optional<items> first_item;
  for (const parameter& each : who.parameters) {
    const items& made = posed.arguments.emplace_back(
        argument_for(make, who, each, each.size.value(posed.sizes), offsets));
    if (each.is_folded && !each.is_result() && made.size() > 0) first_item = made.slice(0, 1);
  }
  if (!who.fold) return posed;
  if (limits.initial_value) {
    const bool must_add_exactly = recipe.digits == fewer_digits && first_item;
    posed.start = as_accumulators(
        must_add_exactly ? make.note("init", *first_item) : make.initial_value(), *who.fold);
  } else if (who.fold->identity) {
    posed.start = items::of_bytes(who.fold->accumulator, *who.fold->identity);
  }
  return posed;
}

problem widened(const candidate& who, problem posed) {
  for (std::size_t i = 0; i < who.parameters.size(); ++i) {
    if (who.fold && who.parameters[i].is_folded && !who.parameters[i].is_result())
      posed.arguments[i] = as_accumulators(posed.arguments[i], *who.fold);
  }
  return posed;
}

}  // namespace scanlab::detail::kit
