// The passes of a radix sort, in any GPU tier.
#pragma once

#include <cstddef>

#include "../copy.hpp"
#include "../gpu_policy.hpp"
#include "../interface/sort.hpp"
#include "../launch.cuh"

namespace scanlab::detail {

/// Calls `pass(number, from, to)` for each pass of a sort. They go back and forth between `out` and
/// one spare copy, and start so that the last one lands in `out`.
template <class Tier, class Key, class Value, class Pass>
void for_each_pass(const gpu_policy<Tier>& policy, int passes,
                   device_pairs<const Key, const Value> in, device_pairs<Key, Value> out,
                   Pass pass) {
  scratch scratch(policy);
  const device_pairs<Key, Value> spare{scratch.take<Key>(in.keys.size()),
                                       scratch.take<Value>(in.values.size())};
  const bool overwrites =
      in_place(in.keys, out.keys) || (has_values<Value> && in_place(in.values, out.values));
  if (passes % 2 == 1 && overwrites) {
    copy_on(policy.stream(), in.keys, spare.keys);
    copy_on(policy.stream(), in.values, spare.values);
    in = spare.as_input();
  }
  for (int number = 0; number < passes; ++number) {
    const device_pairs<Key, Value> to = (passes - number) % 2 == 1 ? out : spare;
    pass(number, in, to);
    in = to.as_input();
  }
}

}  // namespace scanlab::detail
