// Segmented reduce, by rows and by offsets.
#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("segmented_reduce: the tiers agree", "[segmented_reduce][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::size_t width = *rc::gen::inRange<std::size_t>(1, 70);
    const std::vector<int> in = *gen::items<int>(width * *rc::gen::inRange<std::size_t>(0, 6));

    const items expected = reduce_by_rows(cpu, width, in);
    RC_ASSERT(reduce_by_rows(naive.with(shape), width, in) == expected);
    RC_ASSERT(reduce_by_rows(cub_lookback.with(shape), width, in) == expected);
    RC_ASSERT(reduce_by_rows(optimized.with(shape), width, in) == expected);
  };
  REQUIRE(rc::check("segmented_reduce", law));
}

/// Only the numbers have an identity, which an empty segment needs.
std::optional<items> choose_init(trial& trial, bool may_be_empty) {
  const bool is_needed = may_be_empty && trial.types().in.to_number == nullptr;
  if (is_needed || trial.choose("an initial value")) return trial.initial_value();
  return {};
}

void rows_equal_reference(trial& trial, row_shape rows) {
  const items in = trial.input("in", rows.length);
  const std::optional<items> init = choose_init(trial, /*may_be_empty=*/false);
  RC_ASSERT(same(reduce_by_rows(trial.tested(), rows.width, in, init),
                 reduce_by_rows(trial.reference(), rows.width, in, init)));
}

void segments_equal_reference(trial& trial, const numbers& offsets) {
  const items in = trial.input("in", static_cast<std::size_t>(offsets.back()));
  const std::optional<items> init = choose_init(trial, /*may_be_empty=*/true);
  RC_ASSERT(same(reduce_by_offsets(trial.tested(), offsets, in, init).result(),
                 reduce_by_offsets(trial.reference(), offsets, in, init).result()));
}

void by_rows_equals_reference(trial& trial) {
  rows_equal_reference(trial, choose_row_shape(trial));
}

void by_offsets_equals_reference(trial& trial) {
  segments_equal_reference(trial, choose_offsets(trial));
}

/// The kernel that looks back has a thread for each tile of the input, so it takes a long row.
void long_row_equals_reference(trial& trial) {
  rows_equal_reference(trial, {3 * trial.length(), 3 * trial.length()});
}

EQUIVALENCE_TESTS("reduce_by_rows", "[segmented_reduce]", by_rows_equals_reference,
                  kernel::segmented_reduce, 4)
LOOK_BACK_TEST("reduce_by_rows", "[segmented_reduce]", long_row_equals_reference, i32_sum)
EQUIVALENCE_TESTS("reduce_by_offsets", "[segmented_reduce]", by_offsets_equals_reference,
                  kernel::segmented_reduce, 4)

TEST_CASE("segmented_reduce: the stock library equals the reference",
          "[segmented_reduce][witness]") {
  // CUB launches a whole block for each segment, so these have few.
  for_example(subjects::of("reduce_by_rows").in({method::cub}),
              [](trial& trial) { rows_equal_reference(trial, {61, 183}); });
  for_example(subjects::of("reduce_by_offsets").in({method::cub}),
              [](trial& trial) { segments_equal_reference(trial, {0, 0, 3, 5000, 5000, 5001}); });
}

subjects own_tiers() { return subjects::of("reduce_by_offsets").except(method::cub); }

TEST_CASE("reduce_by_offsets: an empty segment gives init or else the identity",
          "[segmented_reduce]") {
  for_example(own_tiers().over({i32_sum::name, f32_sum::name}), [](trial& trial) {
    const numbers offsets{0, 0, 3, 4, 4, 6, 6};
    const items in = trial.as_items({3, 1, 4, 1, 5, 9});
    RC_ASSERT(same(reduce_by_offsets(trial.tested(), offsets, in).result(), {0, 8, 1, 0, 14, 0}));
    RC_ASSERT(same(reduce_by_offsets(trial.tested(), offsets, in, trial.as_items({10})).result(),
                   {10, 18, 11, 10, 24, 10}));
  });
}

TEST_CASE("reduce_by_offsets: the identity is added to no real item", "[segmented_reduce]") {
  for_example(own_tiers().over({f32_sum::name}), [](trial& trial) {
    const items in = trial.as_items({-0.0, -0.0});
    RC_ASSERT(same(reduce_by_offsets(trial.tested(), {0, 2, 2}, in).result(), numbers{-0.0, 0.0}));
  });
}

TEST_CASE("reduce_by_offsets: any lengths may stand side by side", "[segmented_reduce]") {
  for_example(own_tiers().over({sealed_maps::name}), [](trial& trial) {
    const std::size_t tiles = 3 * tile_size(trial.tiling_used()) + 1;
    const auto end = static_cast<number>(tiles);
    segments_equal_reference(trial, {0});
    segments_equal_reference(trial, numbers(tiles, 0));
    // Several tiles of empty segments, on each side of one that holds nearly everything.
    numbers offsets(tiles, 0);
    offsets.push_back(1);
    offsets.insert(offsets.end(), tiles, end);
    offsets.push_back(end + 1);
    segments_equal_reference(trial, offsets);
  });
}

TEST_CASE("reduce_by_offsets: offsets that fall or pass the end are a fault",
          "[segmented_reduce]") {
  const subjects all = subjects::of("reduce_by_offsets").that_must_meet(demand::checked_indices);
  for_all(all.except(method::cpu).over({i32_sum::name, sealed_maps::name}), [](trial& trial) {
    const numbers right = choose_offsets(trial);
    const numbers offsets = spoilt(trial, right);
    const items in = trial.input("in", static_cast<std::size_t>(right.back()));
    const items init = trial.initial_value();
    RC_ASSERT(reduce_by_offsets(trial.tested(), offsets, in, init).fault ==
              reduce_by_offsets(trial.reference(), offsets, in, init).fault);
  });
  for_example(all.over({i32_sum::name}), [](trial& trial) {
    const auto fault_of = [&](const numbers& offsets, std::size_t length) {
      return reduce_by_offsets(trial.tested(), offsets, trial.input("in", length)).fault;
    };
    RC_ASSERT(fault_of({0, 3, 2, 4}, 4) == fault_at(data_fault::bad_row_offset, 2));
    RC_ASSERT(fault_of({0, 5}, 4) == fault_at(data_fault::bad_row_offset, 1));
    RC_ASSERT(fault_of({0}, 4) == fault_at(data_fault::bad_row_offset, 0));
    RC_ASSERT(fault_of({1}, 0) == fault_at(data_fault::bad_row_offset, 0));
  });
}

TEST_CASE("reduce_by_rows: halves are added in float across tiles", "[segmented_reduce]") {
  for_example(subjects::of("reduce_by_rows").over({f16_sum::name}), [](trial& trial) {
    // The largest half is 65504, so the sum of any two neighbours would be infinite.
    const items in = trial.as_items({60000, 60000, 1, -60000, -60000, 2048, 1, 1, 1, 1});
    RC_ASSERT(same(reduce_by_rows(trial.tested(), 5, in), numbers{1, 2052}));
  });
}

TEST_CASE("reduce_by_rows: arguments that do not fit are refused", "[segmented_reduce]") {
  for_example(subjects::of("reduce_by_rows").over({i32_sum::name}), [](trial& trial) {
    workspace memory(trial.tested());
    const untyped_span in = memory.in_out("in", trial.input("in", 6));
    const untyped_span totals = memory.output("totals", trial.types().out, 2);
    const auto run = [&](std::size_t width, untyped_span to) {
      memory.run("reduce_by_rows", {.arrays = {in, to}, .width = width});
    };
    RC_ASSERT_THROWS_AS(run(0, totals), argument_error);
    RC_ASSERT_THROWS_AS(run(4, totals), argument_error);
    RC_ASSERT_THROWS_AS(run(2, totals), argument_error);
    RC_ASSERT_THROWS_AS(run(3, in), argument_error);
  });
}

}  // namespace
}  // namespace scanlab::testing
