// Top-k: the first k items that a stable sort would give, and where each came from.
//
//   in       3  9  4  9  1  5        k = 2        by_rows(3)
//   best     9  9                                 9  4  9  5
//   places   1  3                                 1  2  0  2
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "sort.hpp"

namespace scanlab {
namespace detail {

/// The type in which a range takes places.
template <class Places>
using place_for = written_t<Places, std::size_t>;

/// The parts of `best` and `places` that take `count` results from rows of `width`.
template <class Best, class Places>
pairs<Best, Places> outputs_of_top_k(const argument& in, std::size_t width, std::size_t count,
                                     Best best, Places places) {
  const argument first{"the output of items", best};
  const argument second{"the output of places", places};
  require_room(first, count);
  require_room(second, count);
  require_apart(first, {in, second});
  require_apart(second, {in});
  constexpr auto most = static_cast<std::size_t>(highest<place_for<Places>>);
  if (count > 0 && width - 1 > most) {
    throw argument_error("the output of places holds numbers up to " + std::to_string(most) +
                         ", and the last place is " + std::to_string(width - 1));
  }
  return {best.first(count), places.first(count)};
}

}  // namespace detail

/// The greatest items, unless `order` says otherwise. With fewer than `k` items, all of them. No
/// output may overlap the input.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Best,
          detail::output<Policy> Places, order_of<detail::item_t<In>> Order = descending>
  requires detail::takes<Best, detail::item_t<In>> && std::integral<detail::place_for<Places>>
void top_k(const Policy& policy, const In& in, std::size_t k, Best&& best, Places&& places,
           Order order = {}) {
  const detail::argument input{"the input", detail::view(in)};
  const auto out = detail::outputs_of_top_k(input, input.size, std::min(k, input.size),
                                            detail::view(best), detail::view(places));
  if (out.size() > 0) select_best(policy, detail::const_view(in), out.keys, out.values, order);
}

/// The same for each row. The outputs have rows of `k`, or of the width if that is less. A place is
/// counted within its row.
template <execution_policy Policy, std::same_as<row_segments> Rows, detail::input<Policy> In,
          detail::output<Policy> Best, detail::output<Policy> Places,
          order_of<detail::item_t<In>> Order = descending>
  requires detail::takes<Best, detail::item_t<In>> && std::integral<detail::place_for<Places>>
void top_k(const Policy& policy, Rows rows, const In& in, std::size_t k, Best&& best,
           Places&& places, Order order = {}) {
  const detail::argument input{"the input", detail::view(in)};
  detail::check_segments(rows, input, {"the output of items", detail::view(best)});
  k = std::min(k, rows.width);
  const auto out = detail::outputs_of_top_k(input, rows.width, input.size / rows.width * k,
                                            detail::view(best), detail::view(places));
  if (out.size() == 0) return;
  select_in_rows(policy, rows.width, detail::const_view(in), k, out.keys, out.values, order);
}

}  // namespace scanlab
