// Segmented scan, as its definition: the scan's loop, which drops its carry at each head.
//
// Work O(n), depth O(n).
#pragma once

#include <cstddef>

#include "../core/interface/segmented_scan.hpp"
#include "offsets.hpp"
#include "scan.hpp"

namespace scanlab::detail {

template <of_marks Segments, class In, class Out, class Op, class Acc>
void segmented_scan(cpu_policy /*policy*/, Segments heads, In in, Out out, Op op,
                    scan_mode<Acc> mode) {
  using Sum = precise_t<Acc, Op>;
  auto combine = precise<Acc>(op);
  const maybe<Sum> init = converted<Sum>(mode.init);
  maybe<Sum> carry;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (i == 0 || heads.is_head(heads.marks[i - 1], heads.marks[i])) carry = init;
    Sum inclusive = convert<Sum>(in[i]);
    if (carry) inclusive = combine(*carry, inclusive);
    out[i] = convert_for<Out>(mode.exclusive ? *carry : inclusive);
    carry = inclusive;
  }
}

/// Where the segments are given by their places, each is a scan of its own.
template <class In, class Out, class Op, class Acc>
void segmented_scan(cpu_policy policy, row_segments rows, In in, Out out, Op op,
                    scan_mode<Acc> mode) {
  for (std::size_t head = 0; head < in.size(); head += rows.width) {
    scan(policy, in.subspan(head, rows.width), out.subspan(head, rows.width), op, mode);
  }
}

template <of_offsets Segments, class In, class Out, class Op, class Acc>
void segmented_scan(cpu_policy policy, Segments segments, In in, Out out, Op op,
                    scan_mode<Acc> mode) {
  check_offsets(segments.offsets, in.size());
  for (std::size_t s = 0; s + 1 < segments.offsets.size(); ++s) {
    const auto head = convert<std::size_t>(segments.offsets[s]);
    const std::size_t size = convert<std::size_t>(segments.offsets[s + 1]) - head;
    scan(policy, in.subspan(head, size), out.subspan(head, size), op, mode);
  }
}

}  // namespace scanlab::detail
