// Scan: each output is the fold of all the items up to its place.
//
//   in          3  1  4  1
//   inclusive   3  4  8  9
//   exclusive   0  3  4  8
//
// `out` may be exactly `in`. Include a tier's scan header to get these functions for its policy.
#pragma once

#include "../accumulator.hpp"
#include "../maybe.hpp"
#include "../operators.hpp"
#include "../policy.hpp"
#include "arguments.hpp"

namespace scanlab {
namespace detail {

/// Which of the scans is wanted. One kernel serves them all.
template <class Acc>
struct scan_mode {
  maybe<Acc> init;  ///< Goes before the first item. An exclusive scan always has one.
  bool exclusive = false;
};

/// The scan of ranges `In` and `Out` that starts from `init`.
template <class In, class Out, class Init>
auto mode_from(const Init& init, bool exclusive) {
  using Acc = accumulator_of<In, Out, Init>;
  return scan_mode<Acc>{convert<Acc>(init), exclusive};
}

template <class Acc, class Op>
Acc identity_of(const Op& op) {
  static_assert(has_identity<Op, Acc>, "this operator names no identity: pass an initial value");
  return op.template identity<Acc>();
}

template <class Policy, class In, class Out, class Op, class Acc>
void checked_scan(const Policy& policy, In in, Out out, Op op, const scan_mode<Acc>& mode) {
  const Out results = output_for_each(in, out);
  if (!in.empty()) scan(policy, in, results, op, mode);
}

}  // namespace detail

/// out[i] = in[0] op ... op in[i]
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out,
          class Op = plus>
void inclusive_scan(const Policy& policy, const In& in, Out&& out, Op op = {}) {
  detail::checked_scan(policy, detail::const_view(in), detail::view(out), op,
                       detail::scan_mode<detail::accumulator_of<In, Out>>{});
}

/// out[i] = init op in[0] op ... op in[i]
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out, class Op,
          class Init>
void inclusive_scan(const Policy& policy, const In& in, Out&& out, Op op, Init init) {
  detail::checked_scan(policy, detail::const_view(in), detail::view(out), op,
                       detail::mode_from<In, Out>(init, /*exclusive=*/false));
}

/// out[i] = init op in[0] op ... op in[i - 1]
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out, class Op,
          class Init>
void exclusive_scan(const Policy& policy, const In& in, Out&& out, Op op, Init init) {
  detail::checked_scan(policy, detail::const_view(in), detail::view(out), op,
                       detail::mode_from<In, Out>(init, /*exclusive=*/true));
}

/// The same, from the operator's identity.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out,
          class Op = plus>
void exclusive_scan(const Policy& policy, const In& in, Out&& out, Op op = {}) {
  scanlab::exclusive_scan(policy, in, out, op,
                          detail::identity_of<detail::accumulator_of<In, Out>>(op));
}

}  // namespace scanlab
