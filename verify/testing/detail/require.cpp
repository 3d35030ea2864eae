#include <scanlab/testing/detail/require.hpp>

#include <cmath>

namespace scanlab::detail::kit {

std::size_t first_difference(const items& actual, const items& expected) {
  if (actual.bytes() == expected.bytes()) return actual.size();
  std::size_t place = 0;
  while (place < actual.size() && actual.type().same(actual.at(place), expected.at(place))) ++place;
  return place;
}

std::string describe_difference(const std::string& name, std::size_t place, const items& actual,
                                const items& expected) {
  const std::string state = actual.is_poison(place)
                                ? "was never written"
                                : "is " + actual.type().to_text(actual.at(place));
  return name + "[" + std::to_string(place) + "] " + state + ", and should be " +
         expected.type().to_text(expected.at(place)) +  //
         "\n  actual    " + actual.to_text(place) +     //
         "\n  expected  " + expected.to_text(place);
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw violation(otherwise);
}

void require_same(const items& actual, const items& expected, const std::string& name) {
  require_same(actual.type().size, expected.type().size, "the size of an item of " + name);
  require_same(actual.size(), expected.size(), "the length of " + name);
  const std::size_t place = first_difference(actual, expected);
  if (place < actual.size()) throw violation(describe_difference(name, place, actual, expected));
}

void require_same(const items& actual, const numbers& expected, const std::string& name) {
  require_same(actual, items::of(actual.type(), expected), name);
}

void require_same(std::size_t actual, std::size_t expected, const std::string& name) {
  if (actual == expected) return;
  throw violation(name + " is " + std::to_string(actual) + ", and should be " +
                  std::to_string(expected));
}

void require_near(const items& actual, const numbers& exact, const numbers& tolerance) {
  require_same(actual.size(), exact.size(), "the length of out");
  const numbers values = actual.to_numbers();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::fabs(values[i] - exact[i]) <= tolerance.at(i)) continue;
    throw violation(describe_difference("out", i, actual, items::of(actual.type(), exact)));
  }
}

void require_equal_values(const items& actual, const numbers& expected) {
  require_near(actual, expected, numbers(expected.size(), 0));
}

}  // namespace scanlab::detail::kit
