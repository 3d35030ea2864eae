// The passes of a radix sort, in any GPU tier.
#pragma once

#include <cstddef>

#include "places.cuh"

namespace scanlab::detail {

/// An array that holds items of type T between two passes. The output serves, if it is in memory.
template <class T, class Out>
device_span<T> array_or_scratch(Out out, scratch& scratch) {
  if constexpr (plain_array<Out>) {
    return out;
  } else if constexpr (in_memory<Out>) {
    return out.reversed();
  } else {
    return scratch.take<T>(out.size());
  }
}

/// Calls `pass(number, from, to)` for each pass of a sort. Only the first reads `in`, and it writes
/// to a spare copy, so the sort may be in place. With four passes:
///
///   in -> spare -> other -> spare -> out
template <class Tier, class In, class Out, class Pass>
void for_each_pass(const gpu_policy<Tier>& policy, int passes, In in, Out out, Pass pass) {
  if (passes == 1 && !may_overwrite(in, out)) return pass(0, in, out);
  scratch scratch(policy);
  const auto spare = spare_for(scratch, in);
  pass(0, in, spare);
  if (passes > 2) {
    const decltype(spare) other{array_or_scratch<typename In::key>(out.keys, scratch),
                                array_or_scratch<typename In::value>(out.values, scratch)};
    for (int number = 1; number + 1 < passes; number += 2) {
      pass(number, spare.as_input(), other);
      pass(number + 1, other.as_input(), spare);
    }
  }
  if (passes % 2 == 0) return pass(passes - 1, spare.as_input(), out);
  copy_to(policy.stream(), spare.keys, out.keys);
  copy_to(policy.stream(), spare.values, out.values);
}

}  // namespace scanlab::detail
