// Reduce-by-key: the first key and the fold of the values of each run of equal keys.
//
//   keys       a  a  a  b  a  a
//   values     3  1  4  1  5  9
//   out_keys   a  b  a            count[0] = 3
//   totals     8  1 14
#pragma once

#include "../accumulator.hpp"
#include "../policy.hpp"
#include "runs.hpp"
#include "segments.hpp"

namespace scanlab {

template <execution_policy Policy, detail::input<Policy> Keys, detail::input<Policy> Values,
          detail::output<Policy> OutKeys, detail::output<Policy> Totals, count_for<Policy> Count,
          class Op = plus, class Equal = equal_to>
  requires detail::takes<OutKeys, detail::item_t<Keys>>
void reduce_by_key(const Policy& policy, const Keys& keys, const Values& values, OutKeys&& out_keys,
                   Totals&& totals, Count&& count, Op op = {}, Equal equal = {}) {
  const detail::argument first{"the keys", detail::view(keys)};
  const detail::argument second{"the values", detail::view(values)};
  detail::require_same_length(first, second);
  reduce_runs(policy, by_keys(keys, equal), detail::const_view(values),
              detail::checked_runs({first, second}, detail::view(out_keys), detail::view(totals),
                                   detail::view(count)),
              op);
}

}  // namespace scanlab
