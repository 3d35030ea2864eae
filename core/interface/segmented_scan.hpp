// Segmented scan: a scan that starts again at the head of each segment, from `init` if there is
// one.
//
//   keys        a  a  a  b  b
//   in          3  1  4  1  5
//   inclusive   3  4  8  1  6
//   exclusive   0  3  4  0  1
//
// `out` may be exactly `in`, but must not overlap the flags, keys or offsets.
#pragma once

#include "scan.hpp"
#include "segments.hpp"

namespace scanlab {
namespace detail {

template <class Policy, class Segments, class In, class Out, class Op, class Acc>
void checked_segmented_scan(const Policy& policy, Segments heads, In in, Out out, Op op,
                            const scan_mode<Acc>& mode) {
  const Out results = output_for_each(in, out);
  check_segments(heads, {"the input", in}, {"the output", results});
  // Offsets can be wrong even if there are no items.
  if (!in.empty() || of_offsets<Segments>) segmented_scan(policy, heads, in, results, op, mode);
}

}  // namespace detail

template <execution_policy Policy, segments_for<Policy> Segments, detail::input<Policy> In,
          detail::output<Policy> Out, class Op = plus>
void inclusive_segmented_scan(const Policy& policy, const Segments& heads, const In& in, Out&& out,
                              Op op = {}) {
  detail::checked_segmented_scan(policy, heads, detail::const_view(in), detail::view(out), op,
                                 detail::scan_mode<detail::accumulator_of<In, Out>>{});
}

template <execution_policy Policy, segments_for<Policy> Segments, detail::input<Policy> In,
          detail::output<Policy> Out, class Op, class Init>
void inclusive_segmented_scan(const Policy& policy, const Segments& heads, const In& in, Out&& out,
                              Op op, Init init) {
  detail::checked_segmented_scan(policy, heads, detail::const_view(in), detail::view(out), op,
                                 detail::mode_from<In, Out>(init, /*exclusive=*/false));
}

template <execution_policy Policy, segments_for<Policy> Segments, detail::input<Policy> In,
          detail::output<Policy> Out, class Op, class Init>
void exclusive_segmented_scan(const Policy& policy, const Segments& heads, const In& in, Out&& out,
                              Op op, Init init) {
  detail::checked_segmented_scan(policy, heads, detail::const_view(in), detail::view(out), op,
                                 detail::mode_from<In, Out>(init, /*exclusive=*/true));
}

/// Each segment starts from the operator's identity.
template <execution_policy Policy, segments_for<Policy> Segments, detail::input<Policy> In,
          detail::output<Policy> Out, class Op = plus>
void exclusive_segmented_scan(const Policy& policy, const Segments& heads, const In& in, Out&& out,
                              Op op = {}) {
  scanlab::exclusive_segmented_scan(policy, heads, in, out, op,
                                    detail::identity_of<detail::accumulator_of<In, Out>>(op));
}

}  // namespace scanlab
