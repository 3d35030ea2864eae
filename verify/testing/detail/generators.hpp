// Draws cases that aim at the edges of warps, tiles and windows, and lists the simpler forms of
// one.
#pragma once

#include <cstdint>
#include <vector>

#include "dice.hpp"
#include "shrink.hpp"
#include "test_case.hpp"

namespace scanlab::detail::kit {

inline constexpr std::uint64_t warp = 32;

/// The greatest seed of anything in a case, so that a token stays short.
inline constexpr std::uint64_t most_seed = 9999;

/// A case has a size, as in RapidCheck, whose sizes rise from 0 to twice this over a run.
inline constexpr int usual_size = 50;

/// Mostly tiny tiles, so that a short input has many; then ragged warps, and several warps.
void draw_tiling(const dice& random, test_case& c);

/// Draws the fields that make the input, for a kernel that cuts it as `used` says. At the usual
/// size it has up to `most_tiles`. The least sizes give no item, and one.
void draw_input(const dice& random, tiling used, std::uint64_t most_tiles, int size, test_case& c);

/// The shuffled schedule is only for kernels that let their blocks start in any order.
void draw_schedule(const dice& random, bool any_launch_order, test_case& c);

/// The same number of tiles and runs, on smaller tiles: most faults are faults at any size.
/// `used_for` says how the kernel cuts the input of a case.
std::vector<test_case> on_smaller_tiles(const test_case& c,
                                        const std::function<tiling(const test_case&)>& used_for);

/// Cases that are one step simpler, the boldest steps first. `reshaped` are such cases that only
/// the caller can make, and are tried before shorter ones.
std::vector<test_case> simpler_cases(const test_case& c,
                                     const std::vector<test_case>& reshaped = {});

}  // namespace scanlab::detail::kit
