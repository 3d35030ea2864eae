// Segment fix-up. Its four kernels all equal the reference, and so each other.
#include <array>
#include <cmath>
#include <numeric>

#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("fixup: the tiers agree", "[fixup][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    std::vector<int> rows = *gen::flags<int>(fitting(shape));
    std::inclusive_scan(rows.begin(), rows.end(), rows.begin());  // Each flag starts a new row.
    const std::vector<int> partials = *gen::items<int>(rows.size());
    const std::vector<int> y = *gen::items<int>(rows.size() + 1);

    const outcome expected = fixup(cpu, rows, partials, y);
    RC_ASSERT(fixup(naive.with(shape), rows, partials, y) == expected);
    RC_ASSERT(fixup(atomics.with(shape), rows, partials, y) == expected);
    RC_ASSERT(fixup(cub_lookback.with(shape), rows, partials, y) == expected);
    RC_ASSERT(fixup(optimized.with(shape), rows, partials, y) == expected);
  };
  REQUIRE(rc::check("fixup", law));
}

/// Replaces the rows of about one run in three by rows outside y.
void spoil_some_rows(trial& trial, fixup_rows& made) {
  const number highest = std::ldexp(1.0L, static_cast<int>(8 * trial.types().key.size) - 1) - 1;
  const std::array<number, 4> outside{-1, static_cast<number>(made.y_size), highest, -highest - 1};
  const auto random = trial.random_sequence();
  for (number& row : made.rows) {
    const std::uint64_t pick = random(static_cast<std::size_t>(row)) % (3 * outside.size());
    if (pick < outside.size()) row = outside.at(pick);
  }
}

void equals_reference(trial& trial) {
  fixup_rows made = choose_rows(trial);
  if (trial.choose("some rows outside y")) spoil_some_rows(trial, made);
  const items rows = trial.note("rows", trial.as_keys(made.rows));
  const items partials = trial.input("partials");
  const items y = trial.input("y", made.y_size);
  RC_ASSERT(
      same(fixup(trial.tested(), rows, partials, y), fixup(trial.reference(), rows, partials, y)));
}

EQUIVALENCE_TESTS("fixup", "[fixup]", equals_reference, kernel::segmented_scan, 4 + 4)
LOOK_BACK_TEST("fixup", "[fixup]", equals_reference, i32_sum)

subjects sums() { return subjects::of("fixup").over({i32_sum::name, f32_sum::name}); }

TEST_CASE("fixup: two full tiles of ones in one row give twice the tile size", "[fixup]") {
  for_example(sums(), [](trial& trial) {
    const std::size_t length = 2 * tile_size(trial.tiling_used());
    const items row_zero(trial.types().key, length);
    const items ones = trial.as_items(numbers(length, 1));
    const outcome result = fixup(trial.tested(), row_zero, ones, items(trial.types().out, 1));
    RC_ASSERT(same(result["y"], numbers{static_cast<number>(length)}));
  });
}

TEST_CASE("fixup: a row of -1 or past the end is skipped and is a fault", "[fixup]") {
  for_example(sums(), [](trial& trial) {
    for (const number outside : {-1, 3}) {
      const outcome result =
          fixup(trial.tested(), trial.as_keys({2, 2, outside, outside, 0}),
                trial.as_items({3, 1, 4, 1, 5}), items::of(trial.types().out, {10, 10, 10}));
      RC_ASSERT(same(result["y"], {15, 10, 14}));
      RC_ASSERT(result.fault == fault_at(data_fault::row_out_of_range, 2));
    }
  });
}

TEST_CASE("fixup: a row that comes back is a fault, and the other rows are right", "[fixup]") {
  for_all(sums(), [](trial& trial) {
    // Sorted rows, and then any: a run may come back to either part.
    fixup_rows made = choose_rows(trial);
    const auto random = trial.random_sequence();
    const number sorted = static_cast<number>(random(0) % made.y_size);
    for (number& row : made.rows) {
      const std::uint64_t pick = random(static_cast<std::size_t>(row) + 1);
      if (row > sorted && pick % 3 == 0) row = static_cast<number>(pick / 3 % made.y_size);
    }
    const items rows = trial.note("rows", trial.as_keys(made.rows));
    const items partials = trial.input("partials");
    const items y = trial.input("y", made.y_size);
    const outcome actual = fixup(trial.tested(), rows, partials, y);
    const outcome expected = fixup(trial.reference(), rows, partials, y);
    RC_ASSERT(actual.fault == expected.fault);

    std::vector<int> runs_of(made.y_size);
    for (std::size_t i = 0; i < made.rows.size(); ++i) {
      if (i == 0 || made.rows[i] != made.rows[i - 1])
        ++runs_of[static_cast<std::size_t>(made.rows[i])];
    }
    numbers specified = expected["y"].to_numbers();
    const numbers got = actual["y"].to_numbers();
    for (std::size_t row = 0; row < made.y_size; ++row) {
      if (runs_of[row] > 1) specified[row] = got[row];
    }
    RC_ASSERT(same(actual["y"], specified));
  });
}

TEST_CASE("fixup: the fault names the lowest row that comes back", "[fixup]") {
  for_example(sums(), [](trial& trial) {
    const auto fault_of = [&](const numbers& rows) {
      return fixup(trial.tested(), trial.as_keys(rows), items(trial.types().in, rows.size()),
                   items(trial.types().out, 4))
          .fault;
    };
    RC_ASSERT(fault_of({0, 1, 0}) == fault_at(data_fault::row_comes_back, 0));
    RC_ASSERT(fault_of({2, 3, 1, 2, 0, 1}) == fault_at(data_fault::row_comes_back, 1));
    RC_ASSERT(fault_of({2, 2, 3, 3, 3, 0, 1, 1}).empty());
  });
}

TEST_CASE("fixup: subnormals and the signs of zeros are kept", "[fixup]") {
  for_example(sums().over({f32_sum::name}), [](trial& trial) {
    const number tiny = 0x1p-130;
    const outcome result = fixup(trial.tested(), trial.as_keys({0, 1, 2, 3, 4}),
                                 trial.as_items({tiny, 0, -0x1p-126, 0, -0.0}),
                                 trial.as_items({0, tiny, 0x1.8p-126, -0.0, -0.0}));
    RC_ASSERT(same(result["y"], {tiny, tiny, 0x1p-127, 0, -0.0}));
  });
}

}  // namespace
}  // namespace scanlab::testing
