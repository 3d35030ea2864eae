// Segmented scan, as its definition: the scan's loop, which drops its carry at each head.
//
// Work O(n), depth O(n).
#pragma once

#include <cstddef>

#include "../core/interface/segmented_scan.hpp"
#include "precision.hpp"

namespace scanlab::detail {

template <class Mark, class IsHead, class In, class Out, class Op, class Acc>
void segmented_scan(cpu_policy /*policy*/, host_segments<Mark, IsHead> heads,
                    host_span<const In> in, host_span<Out> out, Op op, scan_mode<Acc> mode) {
  using Sum = precise_t<Acc, Op>;
  auto combine = precise<Acc>(op);
  const maybe<Sum> init = converted<Sum>(mode.init);
  maybe<Sum> carry;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (i == 0 || heads.is_head(heads.marks[i - 1], heads.marks[i])) carry = init;
    Sum inclusive = convert<Sum>(in[i]);
    if (carry) inclusive = combine(*carry, inclusive);
    out[i] = convert<Out>(mode.exclusive ? *carry : inclusive);
    carry = inclusive;
  }
}

}  // namespace scanlab::detail
