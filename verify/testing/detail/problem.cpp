#include <scanlab/testing/detail/problem.hpp>

#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace scanlab::detail::kit {
namespace {

/// Nothing is known of the predicate, so each item is drawn until it agrees with its mark. Later
/// draws have fewer bits or are negated, which finds a zero, a small number or a negative one.
items kept_where_marked(inputs& make, const candidate& who) {
  constexpr std::uint64_t most_draws = 32;
  const auto random = make.random_sequence();
  const std::vector<bool> marked = make.marks();
  const bool inverted = make.recipe().choices % 2 == 1;
  items made(make.types().in, make.length());
  for (std::size_t i = 0; i < made.size(); ++i) {
    for (std::uint64_t draw = 0; draw < most_draws; ++draw) {
      const std::uint64_t code =
          make.code_from(random_at(random(i), draw) >> (4 * (draw / 2)) >> (draw / 8));
      make.types().make_item(draw % 2 == 0 ? code : ~code, i + 1, made.at(i));
      if (who.keeps(made.at(i)) == (marked[i] != inverted)) break;
    }
  }
  return make.note("in", std::move(made));
}

/// Sorts disagree on NaNs, on -0.0 and, with fast math, on subnormal numbers. So the first two
/// become 0, and the last a whole number.
number plain_float(number key, std::size_t size) {
  using single = std::numeric_limits<float>;
  using twice = std::numeric_limits<double>;
  if (std::isnan(key) || key == 0) return 0;
  const bool is_single = size == sizeof(float);
  if (std::fabs(key) >= (is_single ? single::min() : twice::min())) return key;
  return key / (is_single ? single::denorm_min() : twice::denorm_min());
}

items keys_to_sort(inputs& make, const candidate& who, const std::string& name) {
  if (!who.source.is_any_number) return make.input(name);
  const item_type& type = make.types().in;
  // Integers pass through unchanged.
  numbers keys = make.sort_keys(type).to_numbers();
  for (number& key : keys) key = plain_float(key, type.size);
  return make.note(name, items::of(type, keys));
}

items places(inputs& make, const item_type& type) {
  numbers values(make.length());
  std::iota(values.begin(), values.end(), number{0});
  return make.note("values", items::of(type, values));
}

}  // namespace

algebra algebra_for(const candidate& who) {
  const item_type& item = who.source.type;
  const item_type& key = who.job == algorithm::run_length_encode ? item : who.second_type;
  return {who.source.name, item, item, key, who.source.make, who.make_key};
}

problem pose(const candidate& who, inputs& make) {
  const item_type* item = &who.source.type;
  const item_type* second = &who.second_type;
  switch (who.job) {
    case algorithm::inclusive_scan:
    case algorithm::exclusive_scan:
      return {{{"in", make.input()}}, {{"out", item}}};
    case algorithm::inclusive_segmented_scan:
    case algorithm::exclusive_segmented_scan:
      return {{{"flags", make.head_flags(*second)}, {"in", make.input()}}, {{"out", item}}};
    case algorithm::reduce:
      return {{{"in", make.input()}}, {}, single_result::total};
    case algorithm::reduce_by_key:
      return {{{"keys", make.keys()}, {"values", make.input("values")}},
              {{"out_keys", second}, {"totals", item}},
              single_result::count};
    case algorithm::compact:
      return {{{"in", kept_where_marked(make, who)}}, {{"kept", item}}, single_result::count};
    case algorithm::run_length_encode:
      return {
          {{"in", make.keys("in")}}, {{"values", item}, {"lengths", second}}, single_result::count};
    case algorithm::sort_keys:
      return {{{"in", keys_to_sort(make, who, "in")}}, {{"out", item}}};
    case algorithm::sort_pairs:
      return {{{"keys", keys_to_sort(make, who, "keys")}, {"values", places(make, *second)}},
              {{"out_keys", item}, {"out_values", second}}};
  }
  throw std::logic_error("no such algorithm");
}

}  // namespace scanlab::detail::kit
