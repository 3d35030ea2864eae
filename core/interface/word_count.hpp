// Word count: how many letters follow a byte that is no letter, written to count[0].
//
//   text      t o   b e ,
//   shifted     t o   b e
//   starts    1 0 0 1 0 0      count[0] = 2
#pragma once

#include <concepts>

#include "../policy.hpp"
#include "../words.hpp"
#include "arguments.hpp"

namespace scanlab {
namespace detail {

/// The "multiplication" of the inner product of the shifted text with the text.
struct starts_word {
  alphabet letters;

  SCANLAB_HOST_DEVICE std::size_t operator()(char before, char byte) const {
    return !letters(before) && letters(byte) ? 1 : 0;
  }
};

}  // namespace detail

template <class Range, class Policy>
concept text_for = detail::input<Range, Policy> && detail::array_range<Range> &&
                   std::same_as<detail::item_t<Range>, char>;

template <execution_policy Policy, text_for<Policy> Text, count_for<Policy> Count>
void word_count(const Policy& policy, const Text& text, Count&& count,
                alphabet letters = ascii_letters) {
  const auto bytes = detail::const_view(text);
  std::size_t* total = detail::count_output(detail::view(count), {{"the text", bytes}});
  count_words(policy, text_view{bytes.data(), bytes.size(), letters}, total);
}

}  // namespace scanlab
