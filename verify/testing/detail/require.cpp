#include <scanlab/testing/detail/require.hpp>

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
  const std::string wanted =
      expected.is_poison(place) ? "left unwritten" : expected.type().to_text(expected.at(place));
  return name + "[" + std::to_string(place) + "] " + state + ", and should be " + wanted +
         "\n  actual    " + actual.to_text(place) +  //
         "\n  expected  " + expected.to_text(place);
}

}  // namespace scanlab::detail::kit
