// What a function is verified over: one item type and operator, or several that are hard to get
// right.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>

#include "detail/domain.hpp"
#include "detail/hard_domains.hpp"

namespace scanlab::testing {

/// Items that `make` builds from 64 random bits, with `op`: the operator, or else the predicate,
/// equality or order that the algorithm takes. Smaller bits should make simpler items.
template <class T, class Op, class Make>
auto over(Op op, Make make) {
  static_assert(std::is_invocable_r_v<T, Make&, std::uint64_t>,
                "make takes a std::uint64_t and returns an item");
  return std::tuple{detail::kit::made_by<T>(op, make)};
}

/// Numbers: integers of the whole range, or small floats, which may be half or bfloat16. With no
/// `op`, that of scanlab's own function, such as plus for a scan and ascending for a sort.
template <class T, class Op = detail::kit::usual_operator>
auto over(Op op = {}) {
  static_assert(detail::kit::plain_number<T>, "say how these items are made: over<T>(op, make)");
  return std::tuple{detail::kit::numbers_with<T>(op)};
}

/// For a function that takes any operator. None of these commutes, and one traps on padding. Their
/// items are std::uint64_t, which can be shuffled, or be volatile.
inline constexpr std::tuple<detail::kit::packed_intervals, detail::kit::packed_maps,
                            detail::kit::packed_seals>
    hard_operators{};

/// For a function that takes any type too: matrices of 3 and of 16 bytes.
inline constexpr std::tuple<detail::kit::small_matrices, detail::kit::large_matrices> hard_types{};

}  // namespace scanlab::testing
