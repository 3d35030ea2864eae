// The operator that turns any scan into a segmented one (Blelloch, "Prefix Sums and Their
// Applications", 1990). It is associative whenever the user's operator is.
#pragma once

namespace scanlab::detail {

/// The `layout` of a struct whose first member counts items, so that its top bytes are never used.
struct count_first {};

/// What a stretch of items passes on to those after it. `Heads` is `bool` where it matters only
/// whether a segment started, and a count where segments are numbered.
template <class Heads, class T>
struct segment_sum {
  using layout = count_first;

  Heads heads;
  T open;  ///< The fold from the last head on, or of the whole stretch if it has none.
};

template <class Op>
struct segmented {
  Op op;

  template <class Heads, class T>
  __device__ segment_sum<Heads, T> operator()(segment_sum<Heads, T> left,
                                              segment_sum<Heads, T> right) {
    if (!right.heads) right.open = op(left.open, right.open);
    right.heads += left.heads;
    return right;
  }
};

}  // namespace scanlab::detail
