// Hands cases and their simpler forms to RapidCheck, which then does the searching and shrinking.
#pragma once

#include <rapidcheck.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "cases.hpp"
#include "domain.hpp"
#include "inputs.hpp"
#include "verdict.hpp"

namespace scanlab::detail::kit {

inline void showValue(const test_case& c, std::ostream& out) { out << c.to_text(); }

inline rc::Gen<test_case> case_gen(
    const std::function<test_case(std::uint64_t seed, int size)>& draw,
    const std::function<std::vector<test_case>(const test_case&)>& simpler_than) {
  return [=](rc::Random random, int size) {
    const auto budget = std::make_shared<shrink_budget<test_case>>();
    return rc::shrinkable::shrinkRecur(draw(random.next(), size), [=](const test_case& failing) {
      return rc::seq::filter(
          rc::seq::fromContainer(simpler_than(failing)),
          [=](const test_case& next) { return !device_is_lost() && budget->admits(next); });
    });
  };
}

/// Random cases, and now and then a fixed one. The longest of those come at the largest sizes.
inline rc::Gen<test_case> cases_within(const testing::options& limits) {
  const case_space space(limits);
  const auto draw = [=](std::uint64_t seed, int size) {
    const dice random = dice::seeded(seed);
    test_case c = space.draw(random, size);
    const std::vector<test_case> edges = space.at_edges();
    const std::size_t reach = edges.size() * size / rc::kNominalSize;
    if (dice::seeded(~seed).one_in(4)) c.length = edges[std::min(reach, edges.size() - 1)].length;
    return c;
  };
  return case_gen(draw, [=](const test_case& c) { return space.simpler_than(c); });
}

/// Each case, as the array that `cook` makes of it with the items or keys of `make`.
template <class T>
rc::Gen<std::vector<T>> arrays_of(const char* name, const testing::options& limits,
                                  const algebra::maker& make, items (*cook)(inputs&)) {
  const auto as_array = [=](const test_case& recipe) {
    const item_type type = describe_own_type<T>();
    const algebra types{name, type, type, type, make, make};
    std::string notes;
    inputs source(types, recipe, notes);
    const items made = cook(source);
    std::vector<T> array;
    array.reserve(made.size());
    for (std::size_t i = 0; i < made.size(); ++i) array.push_back(load<T>(made.at(i)));
    return array;
  };
  return rc::gen::map(cases_within(limits), as_array).as(name);
}

}  // namespace scanlab::detail::kit
