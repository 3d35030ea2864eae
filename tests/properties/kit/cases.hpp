// The cases of our own tiers. Besides an input, each has a tiling, a pool and a way of calling.
#pragma once

#include "tests/properties/kit/subject.hpp"
#include "verify/testing/rapidcheck.hpp"

namespace scanlab::testing {

rc::Gen<test_case> random_cases(const subject& who);

/// Always this case, which then shrinks as a random one does.
rc::Gen<test_case> starting_from(const subject& who, const test_case& failed);

/// Lengths around these tiles, and short enough for the emulator.
inline options fitting(tiling shape) { return {.tile = tile_size(shape), .max_length = 2500}; }

/// `tiles` tiles of this shape, the last of them short, with runs that cross them.
test_case case_of_tiles(const subject& who, std::size_t tiles, std::optional<tiling> shape = {});

}  // namespace scanlab::testing
