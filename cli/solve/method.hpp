// A method is one way to work out an algorithm: a tier's default kernel, its second, or the peer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace scanlab::cli {

enum class method : std::uint8_t { cpu, naive, blelloch, optimized, cub_lookback, atomics, cub };

/// The longest chain of additions that a method may put into one sum.
enum class summation : std::uint8_t {
  any_order,  ///< As long as the sum.
  in_double,  ///< The same, but in double, and rounded once at the end.
  tree,       ///< Logarithmic.
  by_tiles,   ///< A bounded chain within a tile, and then one link for each tile.
};

struct method_traits {
  std::string_view name;
  method tier;  ///< The default method of its tier.
  summation order;
  bool reproducible;  ///< It promises floats with the same bits on every run.
};

/// In the order of `method`.
inline constexpr std::array<method_traits, 7> method_table{{
    {"cpu", method::cpu, summation::in_double, true},
    {"naive", method::naive, summation::tree, true},
    {"blelloch", method::naive, summation::tree, true},
    {"optimized", method::optimized, summation::by_tiles, true},
    {"cub-lookback", method::optimized, summation::by_tiles, false},
    {"atomics", method::optimized, summation::by_tiles, false},
    {"cub", method::cub, summation::any_order, false},
}};

constexpr const method_traits& traits_of(method which) {
  return method_table.at(static_cast<std::size_t>(which));
}

constexpr std::string_view name_of(method which) { return traits_of(which).name; }

/// The GPU methods that an algorithm has. Every algorithm has `cpu` too.
template <method... Methods>
struct gpu_methods {
  static constexpr std::array all{method::cpu, Methods...};
};

using usual_methods = gpu_methods<method::naive, method::optimized, method::cub>;

}  // namespace scanlab::cli
