// Segmented reduce, as its definition: a reduce of each segment.
//
// Work O(items + segments), depth the same.
#pragma once

#include <cstddef>

#include "../core/interface/segmented_reduce.hpp"
#include "column_scan.hpp"
#include "offsets.hpp"
#include "reduce.hpp"

namespace scanlab::detail {

template <class Segments, class In, class Out, class Op, class Acc>
void reduce_segments(cpu_policy policy, Segments segments, In in, Out totals, Op op,
                     maybe<Acc> init) {
  std::size_t s = 0;
  for_each_segment(segments, in.size(), [&](std::size_t begin, std::size_t end) {
    reduce(policy, totals.subspan(s++, 1), op, begin < end ? init : total_of_nothing(op, init),
           unchanged{}, in.subspan(begin, end - begin));
  });
}

}  // namespace scanlab::detail
