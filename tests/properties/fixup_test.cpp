// Segment fix-up. Its four kernels all equal the reference, and so each other.
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "tests/properties/family.hpp"
#include "tests/properties/kit/equivalence.hpp"

namespace scanlab::testing {
namespace {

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
  const items rows = trial.note("rows", items::of(trial.types().key, made.rows));
  const items partials = trial.input("partials");
  const items y = trial.input("y", made.y_size);
  require_same(fixup(trial.tested(), rows, partials, y),
               fixup(trial.reference(), rows, partials, y));
}

const equivalence_tests tests({.algorithm = "fixup",
                               .tag = "[fixup]",
                               .equals_reference = equals_reference,
                               .tuned_as = kernel::segmented_scan,
                               .item_bytes = 4 + 4,
                               .has_witness = false});

subjects sums() { return subjects::of("fixup").over({i32_sum::name, f32_sum::name}); }

TEST_CASE("fixup: two full tiles of ones in one row give twice the tile size", "[fixup]") {
  for_example(sums(), [](trial& trial) {
    const std::size_t length = 2 * tile_size(trial.tiling_used());
    const items row_zero(trial.types().key, length);
    const items ones = items::of(trial.types().in, numbers(length, 1));
    const row_totals result = fixup(trial.tested(), row_zero, ones, items(trial.types().out, 1));
    require_same(result.y, numbers{static_cast<number>(length)}, "y");
  });
}

TEST_CASE("fixup: a row of -1 or past the end is skipped and is a fault", "[fixup]") {
  for_example(sums(), [](trial& trial) {
    for (const number outside : {-1, 3}) {
      const row_totals result = fixup(
          trial.tested(), items::of(trial.types().key, {2, 2, outside, outside, 0}),
          items::of(trial.types().in, {3, 1, 4, 1, 5}), items::of(trial.types().out, {10, 10, 10}));
      require_same(result.y, {15, 10, 14}, "y");
      require_fault(result.fault, fault_at(data_fault::row_out_of_range, 2));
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
    const items rows = trial.note("rows", items::of(trial.types().key, made.rows));
    const items partials = trial.input("partials");
    const items y = trial.input("y", made.y_size);
    const row_totals actual = fixup(trial.tested(), rows, partials, y);
    const row_totals expected = fixup(trial.reference(), rows, partials, y);
    require_fault(actual.fault, expected.fault);

    std::vector<int> runs_of(made.y_size);
    for (std::size_t i = 0; i < made.rows.size(); ++i) {
      if (i == 0 || made.rows[i] != made.rows[i - 1])
        ++runs_of[static_cast<std::size_t>(made.rows[i])];
    }
    numbers specified = expected.y.to_numbers();
    const numbers got = actual.y.to_numbers();
    for (std::size_t row = 0; row < made.y_size; ++row) {
      if (runs_of[row] > 1) specified[row] = got[row];
    }
    require_same(actual.y, specified, "y");
  });
}

TEST_CASE("fixup: the fault names the lowest row that comes back", "[fixup]") {
  for_example(sums(), [](trial& trial) {
    const auto fault_of = [&](const numbers& rows) {
      return fixup(trial.tested(), items::of(trial.types().key, rows),
                   items(trial.types().in, rows.size()), items(trial.types().out, 4))
          .fault;
    };
    require_fault(fault_of({0, 1, 0}), fault_at(data_fault::row_comes_back, 0));
    require_fault(fault_of({2, 3, 1, 2, 0, 1}), fault_at(data_fault::row_comes_back, 1));
    require_fault(fault_of({2, 2, 3, 3, 3, 0, 1, 1}), "");
  });
}

TEST_CASE("fixup: subnormals and the signs of zeros are kept", "[fixup]") {
  for_example(sums().over({f32_sum::name}), [](trial& trial) {
    const number tiny = 0x1p-130;
    const auto floats = [&](const numbers& values) { return items::of(trial.types().in, values); };
    const row_totals result =
        fixup(trial.tested(), items::of(trial.types().key, {0, 1, 2, 3, 4}),
              floats({tiny, 0, -0x1p-126, 0, -0.0}), floats({0, tiny, 0x1.8p-126, -0.0, -0.0}));
    require_same(result.y, floats({tiny, tiny, 0x1p-127, 0, -0.0}), "y");
  });
}

}  // namespace
}  // namespace scanlab::testing
