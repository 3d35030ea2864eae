// scanlab's generators as RapidCheck's, for a property of your own. Only this header needs
// RapidCheck: link the target `rapidcheck` beside `scanlab::testing`.
//
//   rc::check([] {
//     const std::vector<int> in = *gen::items<int>({.tile = 512});
//     RC_ASSERT(checked([&] { return my_scan(in); }) == scan_on_cpu(in));
//   });
//
// Their values are those that `verify_*` tries, and they shrink in the same steps.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <tuple>
#include <vector>

#include "checked.hpp"
#include "detail/case_gen.hpp"
#include "over.hpp"

namespace scanlab {

inline void showValue(const tiling& shape, std::ostream& out) {
  out << "tiling{" << shape.threads << ", " << shape.items_per_thread << ", " << shape.window
      << "}: threads, items a thread, window";
}

namespace testing::gen {

/// Lengths that `limits` allows, most of them on or beside the edge of a warp or a tile.
inline rc::Gen<std::size_t> lengths(const options& limits = {}) {
  return rc::gen::map(detail::kit::cases_within(limits),
                      [](const detail::kit::test_case& c) -> std::size_t { return c.length; })
      .as("length");
}

/// Arrays of such lengths, with the items of `over<T>(op, make)`.
template <class Domain>
auto items(const std::tuple<Domain>& domain, const options& limits = {}) {
  return detail::kit::arrays_of<typename Domain::item>(
      "items", limits, std::get<0>(domain).describe().make,
      [](detail::kit::inputs& make) { return make.input(); });
}

/// The same for numbers: integers of the whole range, or floats whose sums are exact.
template <class T>
rc::Gen<std::vector<T>> items(const options& limits = {}) {
  return gen::items(over<T>(), limits);
}

/// Exactly `length` of them, to go beside another array.
template <class T>
rc::Gen<std::vector<T>> items(std::size_t length) {
  return gen::items<T>(options{.min_length = length, .max_length = length});
}

/// Runs of equal keys: short ones, ones that span tiles, and ones that start exactly on a tile.
template <std::integral Key = int>
rc::Gen<std::vector<Key>> keys(const options& limits = {}) {
  return detail::kit::arrays_of<Key>("keys", limits, detail::kit::key_maker<Key>(),
                                     [](detail::kit::inputs& make) { return make.keys(); });
}

/// 1 at the first item of each such run, and else 0.
template <std::integral Flag = std::uint8_t>
rc::Gen<std::vector<Flag>> flags(const options& limits = {}) {
  return detail::kit::arrays_of<Flag>("flags", limits, {}, [](detail::kit::inputs& make) {
    return make.head_flags(make.types().in);
  });
}

/// For `policy.with(shape)`. Most have tiny tiles, so that a short input crosses many.
inline rc::Gen<tiling> tilings() {
  using namespace detail::kit;
  const auto shape_of = [](const test_case& c) { return c.shape().value_or(tiling{}); };
  const auto draw = [](std::uint64_t seed, int /*size*/) {
    test_case c;
    draw_tiling(dice::seeded(seed), c);
    return c;
  };
  const auto simpler = [=](const test_case& c) {
    return simpler_cases(c, on_smaller_tiles(c, shape_of));
  };
  return rc::gen::map(case_gen(draw, simpler), shape_of).as("tiling");
}

/// For `checked`: blocks that start in order, as on a GPU, and of which some may stall. With
/// `any_launch_order`, also blocks that start in any order.
inline rc::Gen<schedule> schedules(bool any_launch_order = false) {
  using namespace detail::kit;
  const auto draw = [=](std::uint64_t seed, int /*size*/) {
    test_case c;
    draw_schedule(dice::seeded(seed), any_launch_order, c);
    return c;
  };
  const auto simpler = [](const test_case& c) { return simpler_cases(c); };
  return rc::gen::map(case_gen(draw, simpler), [](const test_case& c) { return c.order(); })
      .as("schedule");
}

}  // namespace testing::gen
}  // namespace scanlab
