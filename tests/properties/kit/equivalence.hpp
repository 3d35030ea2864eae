// The tests that an algorithm's law "every tier equals the reference" gets, beyond its plain form.
// NAME is the algorithm's, as its instances call it, and TAGS are Catch2's.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstddef>
#include <string_view>

#include "optimized/parts/tuning.hpp"
#include "tests/properties/kit/for_all.hpp"

/// On random cases of every algebra; on a few for compute-sanitizer; and on the tiles that ship.
/// The last arguments make a `tuned_for`.
#define EQUIVALENCE_TESTS(NAME, TAGS, LAW, ...)                                                   \
  TEST_CASE(NAME ": every tier equals the reference", TAGS "[random]") {                          \
    for_all_of_each(subjects::of(NAME).except(method::cub), LAW);                                 \
  }                                                                                               \
  TEST_CASE(NAME ": every tier equals the reference in a few short cases", TAGS "[sanitize]") {   \
    for_short_cases(NAME, LAW, {__VA_ARGS__});                                                    \
  }                                                                                               \
  TEST_CASE(NAME ": the shipped tuning equals the reference across 35 tiles", TAGS "[shipped]") { \
    for_shipped_tiles(NAME, LAW, {__VA_ARGS__});                                                  \
  }

#define LOOK_BACK_TEST(NAME, TAGS, LAW, ALGEBRA)                                \
  TEST_CASE(NAME ": a look-back may cross several windows", TAGS "[windows]") { \
    for_stalled_tiles(subjects::of(NAME).over({ALGEBRA::name}), LAW);           \
  }

#define WITNESS_TEST(NAME, TAGS, LAW)                                            \
  TEST_CASE(NAME ": the stock library equals the reference", TAGS "[witness]") { \
    for_all(subjects::of(NAME).in({method::cub}), LAW);                          \
  }

namespace scanlab::testing {

using kernel = detail::optimized::algorithm;

/// What the optimized tier looks up its tuning by, for the algebra of the few fixed cases.
struct tuned_for {
  kernel tuned_as;
  std::size_t item_bytes;
  std::string_view algebra = i32_sum::name;
};

void for_short_cases(std::string_view algorithm, const law& claim, const tuned_for& tuning);
void for_shipped_tiles(std::string_view algorithm, const law& claim, const tuned_for& tuning);

/// Ordinary runs almost never look back past one full window. Stalled tiles make them, and on the
/// emulator its counters must show it. The items' codes have so many `bits`.
void for_stalled_tiles(const subjects& all, const law& claim, std::uint64_t bits = 64);

/// The major compute capability of the GPU, real or emulated.
int compute_major();

}  // namespace scanlab::testing
