// The one table of the tiers. A method is a tier's default kernel, its second, or the peer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <scanlab/core/gpu_policy.hpp>
#include <string_view>
#include <tuple>

namespace scanlab::detail::described {

enum class method : std::uint8_t { cpu, naive, blelloch, optimized, cub_lookback, atomics, cub };

template <method Method>
using policy_of =
    std::tuple_element_t<static_cast<std::size_t>(Method),
                         std::tuple<cpu_policy, naive_policy, blelloch_policy, optimized_policy,
                                    cub_lookback_policy, atomics_policy, cub_policy>>;

/// How a method adds floats. rounding.hpp says how far off that may leave them.
enum class summation : std::uint8_t {
  in_double,   ///< From left to right, and rounded once at the end.
  one_sweep,   ///< A tree in each tile, and a level more for the tiles' totals.
  two_sweeps,  ///< The same, up the tree and down again.
  by_tiles,    ///< A bounded chain within a tile, and then one link for each tile.
  any_order,
};

struct method_traits {
  std::string_view name;    ///< On the command line.
  std::string_view policy;  ///< In C++, and in the suite's replay tokens.
  method tier;              ///< The default method of its tier.
  summation order;
  bool reproducible;  ///< It promises floats with the same bits on every run.
};

inline constexpr std::array<method_traits, 7> method_table{{
    {"cpu", "cpu", method::cpu, summation::in_double, true},
    {"naive", "naive", method::naive, summation::one_sweep, true},
    {"blelloch", "blelloch", method::naive, summation::two_sweeps, true},
    {"optimized", "optimized", method::optimized, summation::by_tiles, true},
    {"cub-lookback", "cub_lookback", method::optimized, summation::by_tiles, false},
    {"atomics", "atomics", method::optimized, summation::by_tiles, false},
    {"cub", "cub", method::cub, summation::any_order, false},
}};

constexpr const method_traits& traits_of(method which) {
  return method_table.at(static_cast<std::size_t>(which));
}

constexpr std::string_view name_of(method which) { return traits_of(which).name; }

}  // namespace scanlab::detail::described
