// Linear recurrence, as its definition: the loop, which goes back to `init` at each head.
//
// Work O(n), depth O(n). Floats are held in double.
#pragma once

#include <cstddef>

#include "../core/interface/recurrence.hpp"
#include "column_scan.hpp"
#include "offsets.hpp"
#include "precision.hpp"

namespace scanlab::detail {

template <class Segments, class A, class B, class X, class Acc>
void recurrence(cpu_policy /*policy*/, Segments segments, A a, B b, X x, Acc init) {
  using Sum = precise_t<Acc, plus>;
  for_each_segment(segments, b.size(), [&](std::size_t begin, std::size_t end) {
    Sum carry = init;
    for (std::size_t i = begin; i < end; ++i) {
      carry = next_x(convert<Sum>(a[i]), carry, convert<Sum>(b[i]));
      x[i] = convert_for<X>(carry);
    }
  });
}

}  // namespace scanlab::detail
