// Compaction and stable partition: gather the items that a predicate keeps, in their order.
//
//   in      3  0  4  0  1
//   kept    3  4  1          count[0] = 3
//   rest    0  0
//
// An output needs room only for what goes into it. If it has less, it is filled, the count still
// says how many were kept, and the fault is `output_too_short`.
#pragma once

#include "../operators.hpp"
#include "../policy.hpp"
#include "arguments.hpp"

namespace scanlab {

/// Keeps what is not zero.
struct nonzero {
  template <class T>
  SCANLAB_HOST_DEVICE bool operator()(const T& item) const {
    return !equal_to{}(item, T{});
  }
};

/// `kept` may be exactly `in`; what follows the kept items is then unspecified.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Kept,
          count_for<Policy> Count, class Keep = nonzero>
  requires detail::takes<Kept, detail::item_t<In>>
void compact(const Policy& policy, const In& in, Kept&& kept, Count&& count, Keep keep = {}) {
  const auto from = detail::const_view(in);
  const auto to = detail::view(kept);
  detail::require_in_place_or_apart(from, to);
  std::size_t* total =
      detail::count_output(detail::view(count), {{"the input", from}, {"the output", to}});
  split(policy, from, to, to.first(0), /*wants_rest=*/false, total, keep);
}

/// Compaction that also gathers the other items, in `rest`. Neither output may overlap the input.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Kept,
          detail::output<Policy> Rest, count_for<Policy> Count, class Keep = nonzero>
  requires detail::takes<Kept, detail::item_t<In>> && detail::takes<Rest, detail::item_t<In>>
void partition(const Policy& policy, const In& in, Kept&& kept, Rest&& rest, Count&& count,
               Keep keep = {}) {
  const detail::argument input{"the input", detail::view(in)};
  const detail::argument first{"the output of kept items", detail::view(kept)};
  const detail::argument second{"the output of the rest", detail::view(rest)};
  detail::require_apart(first, {input, second});
  detail::require_apart(second, {input});
  std::size_t* total = detail::count_output(detail::view(count), {input, first, second});
  split(policy, detail::const_view(in), detail::view(kept), detail::view(rest), /*wants_rest=*/true,
        total, keep);
}

}  // namespace scanlab
