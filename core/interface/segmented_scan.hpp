// Segmented scan: a scan that starts again at the head of each segment, from `init` if there is
// one.
//
//   keys        a  a  a  b  b
//   in          3  1  4  1  5
//   inclusive   3  4  8  1  6
//   exclusive   0  3  4  0  1
//
// `out` may be exactly `in`, but must not overlap the flags or keys.
#pragma once

#include "scan.hpp"
#include "segments.hpp"

namespace scanlab {
namespace detail {

template <class Policy, class Segments, class In, class Out, class Op, class Acc>
void checked_segmented_scan(const Policy& policy, Segments heads, In in, Out out, Op op,
                            const scan_mode<Acc>& mode) {
  require_same_length({"the flags or keys", heads.marks}, {"the input", in});
  out = output_for_each(in, out);
  require_apart({"the output", out}, {{"the flags or keys", heads.marks}});
  if (!in.empty()) segmented_scan(policy, heads, in, out, op, mode);
}

}  // namespace detail

template <execution_policy Policy, class Mark, class IsHead, input_for<Policy> In,
          output_for<Policy> Out, class Op = plus>
void inclusive_segmented_scan(const Policy& policy, segments<Mark, IsHead, Policy::where> heads,
                              const In& in, Out&& out, Op op = {}) {
  detail::checked_segmented_scan(policy, heads, detail::const_view(in), detail::view(out), op,
                                 detail::scan_mode<detail::accumulator_of<In, Out>>{});
}

template <execution_policy Policy, class Mark, class IsHead, input_for<Policy> In,
          output_for<Policy> Out, class Op, class Init>
void inclusive_segmented_scan(const Policy& policy, segments<Mark, IsHead, Policy::where> heads,
                              const In& in, Out&& out, Op op, Init init) {
  detail::checked_segmented_scan(policy, heads, detail::const_view(in), detail::view(out), op,
                                 detail::mode_from<In, Out>(init, /*exclusive=*/false));
}

template <execution_policy Policy, class Mark, class IsHead, input_for<Policy> In,
          output_for<Policy> Out, class Op, class Init>
void exclusive_segmented_scan(const Policy& policy, segments<Mark, IsHead, Policy::where> heads,
                              const In& in, Out&& out, Op op, Init init) {
  detail::checked_segmented_scan(policy, heads, detail::const_view(in), detail::view(out), op,
                                 detail::mode_from<In, Out>(init, /*exclusive=*/true));
}

/// Each segment starts from the operator's identity.
template <execution_policy Policy, class Mark, class IsHead, input_for<Policy> In,
          output_for<Policy> Out, class Op = plus>
void exclusive_segmented_scan(const Policy& policy, segments<Mark, IsHead, Policy::where> heads,
                              const In& in, Out&& out, Op op = {}) {
  scanlab::exclusive_segmented_scan(policy, heads, in, out, op,
                                    detail::identity_of<detail::accumulator_of<In, Out>>(op));
}

}  // namespace scanlab
