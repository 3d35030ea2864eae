// The one bound on a float sum's error, for `scanlab run`, the property suite and `verify_*`.
//
// Each of d roundings scales a term by at most 1 + u. So the sum is off by at most (1 + u)^d - 1 of
// the sum of its terms' sizes (Higham, "Accuracy and Stability of Numerical Algorithms", chapter
// 4).
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>

#include "methods.hpp"

namespace scanlab::detail::described {

/// How a method cuts its input. The defaults are the worst of any shipped kernel.
struct tile_limits {
  std::size_t threads = tiling::max_threads;
  std::size_t longest_chunk = tiling::max_items_per_thread;
  std::size_t smallest_tile = 512;
};

/// The same down a column. The chunks of a tile are added one after another, so they count as part
/// of the chunk, and a tile has few of the column's terms.
inline constexpr tile_limits column_limits{.longest_chunk = 160, .smallest_tile = 32};

/// The most roundings between a term and its sum, if that has `terms` of the input's `items`. A
/// product and an initial value add one each.
inline std::size_t roundings_in_sum(method by, std::size_t terms, std::size_t items,
                                    const tile_limits& tiles = {}) {
  const summation order = traits_of(by).order;
  std::size_t depth = terms;
  if (order == summation::one_sweep || order == summation::two_sweeps) {
    // At each level, the rounds within a tile, and the carry that is added back.
    const std::size_t sweeps = order == summation::two_sweeps ? 2 : 1;
    depth = 0;
    for (std::size_t covered = 1; covered < items; covered *= tiles.threads) {
      depth += sweeps * std::bit_width(tiles.threads - 1) + 2;
    }
  } else if (order == summation::by_tiles) {
    // A chunk, the lanes and the warps; all that again for the tiles' totals; and a chunk's scan.
    const std::size_t block = std::min<std::size_t>(tiles.threads, 32) + tiles.threads / 32;
    depth = 3 * tiles.longest_chunk + 2 * block + terms / tiles.smallest_tile + 2;
  }
  return std::min(depth, terms) + 2;
}

/// For `terms` steps that are not plain additions. This is an estimate and no bound: errors of
/// random sign grow as the square root of their number. The constant is for functions such as exp,
/// whose last digits differ between a CPU and a GPU.
inline std::size_t likely_roundings(std::size_t terms) {
  return 16 + static_cast<std::size_t>(2 * std::sqrt(terms));
}

/// The same where the errors may well have one sign: the worst case up to about 1,000 terms. Past
/// that, the worst case would let real faults pass.
inline std::size_t roundings_in_unknown(std::size_t terms) {
  return likely_roundings(0) + std::min(terms, static_cast<std::size_t>(32 * std::sqrt(terms)));
}

/// The largest relative error of one operation.
template <class Float>
constexpr long double roundoff_of = std::numeric_limits<Float>::epsilon() / 2;

/// The error after so many roundings, as a share of the terms' sizes, and seen from a reference
/// that adds the `terms` in long double.
inline long double relative_error(method by, std::size_t roundings, std::size_t terms,
                                  long double roundoff) {
  const auto count = static_cast<long double>(roundings);
  const long double own = traits_of(by).order == summation::in_double
                              ? count * roundoff_of<double> + roundoff
                              : count * roundoff;
  return std::expm1(own + 2 * static_cast<long double>(terms) * roundoff_of<long double>);
}

/// A recurrence is a sum too, whose terms are each b times all the later a's. In any order, a term
/// is rounded once for each of those factors. This is the most by which that leaves x off, after an
/// item whose `a` has the size `factor`, if it was `earlier` before that item.
///
/// `sizes` is the recurrence of |a| and |b|, up to this item. The additions then cost a further
/// `relative_error` of `sizes` plus the result. None of this holds once `sizes` has overflowed.
inline long double product_error_after(long double earlier, long double factor, long double sizes,
                                       long double roundoff, long double smallest_float) {
  // A value too small to be a normal float is off by a fixed amount, once on each level of a tree.
  constexpr long double most_levels = 64;
  const long double underflow = most_levels * smallest_float;
  const long double carried = factor * (earlier + underflow);
  return carried + roundoff * (carried + sizes) + underflow;
}

}  // namespace scanlab::detail::described
