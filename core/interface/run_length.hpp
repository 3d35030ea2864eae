// Run-length encoding: the first item and the length of each run of equal neighbours.
//
//   in        7  7  7  2  7  7
//   values    7  2  7            count[0] = 3
//   lengths   3  1  2
#pragma once

#include <concepts>

#include "../policy.hpp"
#include "runs.hpp"
#include "segments.hpp"

namespace scanlab {

/// A length that does not fit the integer type of `lengths` wraps.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Values,
          detail::output<Policy> Lengths, count_for<Policy> Count, class Equal = equal_to>
  requires detail::takes<Values, detail::item_t<In>> &&
           std::integral<detail::written_t<Lengths, std::size_t>>
void run_length_encode(const Policy& policy, const In& in, Values&& values, Lengths&& lengths,
                       Count&& count, Equal equal = {}) {
  run_length(policy, by_keys(in, equal),
             detail::checked_runs({{"the input", detail::view(in)}}, detail::view(values),
                                  detail::view(lengths), detail::view(count)));
}

}  // namespace scanlab
