// Segmented scans, by flags, keys, rows and offsets.
#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("segmented_scan: the tiers agree", "[segmented_scan][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::vector<std::uint8_t> flags = *gen::flags(fitting(shape));
    const std::vector<int> in = *gen::items<int>(flags.size());

    const items expected = scan_by_flags(cpu, flags, in);
    RC_ASSERT(scan_by_flags(naive.with(shape), flags, in) == expected);
    RC_ASSERT(scan_by_flags(cub_lookback.with(shape), flags, in) == expected);
    RC_ASSERT(scan_by_flags(optimized.with(shape), flags, in) == expected);
  };
  REQUIRE(rc::check("segmented_scan", law));
}

void by_flags_equals_reference(trial& trial) {
  const items flags = trial.flags();
  const items in = trial.input();
  const scan_options how = choose_scan_options(trial);
  RC_ASSERT(same(scan_by_flags(trial.tested(), flags, in, how),
                 scan_by_flags(trial.reference(), flags, in, how)));
}

void by_keys_equals_reference(trial& trial) {
  const items keys = trial.keys();
  const items in = trial.input();
  const scan_options how = choose_scan_options(trial);
  RC_ASSERT(same(scan_by_keys(trial.tested(), keys, in, how),
                 scan_by_keys(trial.reference(), keys, in, how)));
}

EQUIVALENCE_TESTS("scan_by_flags", "[segmented_scan]", by_flags_equals_reference,
                  kernel::segmented_scan, 1 + 4)
LOOK_BACK_TEST("scan_by_flags", "[segmented_scan]", by_flags_equals_reference, i32_sum)
EQUIVALENCE_TESTS("scan_by_keys", "[segmented_scan]", by_keys_equals_reference,
                  kernel::segmented_scan, 4 + 4)
LOOK_BACK_TEST("scan_by_keys", "[segmented_scan]", by_keys_equals_reference, i32_sum)
WITNESS_TEST("scan_by_keys", "[segmented_scan]", by_keys_equals_reference)

void by_rows_equals_reference(trial& trial) {
  const auto [width, length] = choose_row_shape(trial);
  const items in = trial.input("in", length);
  const scan_options how = choose_scan_options(trial);
  RC_ASSERT(same(scan_by_rows(trial.tested(), width, in, how),
                 scan_by_rows(trial.reference(), width, in, how)));
}

void by_offsets_equals_reference(trial& trial) {
  const numbers offsets = choose_offsets(trial);
  const items in = trial.input("in", static_cast<std::size_t>(offsets.back()));
  const scan_options how = choose_scan_options(trial);
  RC_ASSERT(same(scan_by_offsets(trial.tested(), offsets, in, how).result(),
                 scan_by_offsets(trial.reference(), offsets, in, how).result()));
}

EQUIVALENCE_TESTS("scan_by_rows", "[segmented_scan]", by_rows_equals_reference,
                  kernel::segmented_scan, 4)
EQUIVALENCE_TESTS("scan_by_offsets", "[segmented_scan]", by_offsets_equals_reference,
                  kernel::segmented_scan, 4)

TEST_CASE("reverse_scan_by_rows: it is the scan of the reversed input",
          "[segmented_scan][random]") {
  for_all(subjects::of("reverse_scan_by_rows"), [](trial& trial) {
    const auto [width, length] = choose_row_shape(trial);
    const items in = trial.input("in", length);
    const scan_options how = choose_scan_options(trial);
    RC_ASSERT(same(reverse_scan_by_rows(trial.tested(), width, in, how),
                   scan_by_rows(trial.reference(), width, in, how)));
  });
}

TEST_CASE("reverse_scan_by_keys: it is the scan of the reversed input",
          "[segmented_scan][random]") {
  for_all(subjects::of("reverse_scan_by_keys"), [](trial& trial) {
    const items keys = trial.keys();
    const items in = trial.input();
    const scan_options how = choose_scan_options(trial);
    RC_ASSERT(same(reverse_scan_by_keys(trial.tested(), keys, in, how),
                   scan_by_keys(trial.reference(), keys, in, how)));
  });
}

TEST_CASE("scan_by_rows: each row starts again", "[segmented_scan]") {
  for_example(subjects::of("scan_by_rows").over({i32_sum::name}), [](trial& trial) {
    const items in = trial.as_items({3, 1, 4, 1, 5, 9});
    RC_ASSERT(same(scan_by_rows(trial.tested(), 3, in), {3, 4, 8, 1, 6, 15}));
    RC_ASSERT(same(scan_by_rows(trial.tested(), 2, in, {trial.as_items({10}), true}),
                   {10, 13, 10, 14, 10, 15}));
  });
}

TEST_CASE("scan_by_rows: a length that is no multiple of the width is refused",
          "[segmented_scan]") {
  for_example(subjects::of("scan_by_rows").over({i32_sum::name}), [](trial& trial) {
    for (const std::size_t width : {0, 2, 8})
      RC_ASSERT_THROWS_AS(scan_by_rows(trial.tested(), width, trial.input("in", 7)),
                          argument_error);
  });
}

TEST_CASE("scan_by_offsets: empty segments may be anywhere", "[segmented_scan]") {
  for_example(subjects::of("scan_by_offsets").over({i32_sum::name}), [](trial& trial) {
    const items in = trial.as_items({3, 1, 4, 1, 5, 9});
    RC_ASSERT(same(scan_by_offsets(trial.tested(), {0, 0, 3, 4, 4, 4, 6, 6}, in).result(),
                   {3, 4, 8, 1, 5, 14}));
  });
}

TEST_CASE("scan_by_offsets: offsets that fall or pass the end are a fault", "[segmented_scan]") {
  for_all(subjects::of("scan_by_offsets").except(method::cpu), [](trial& trial) {
    const numbers right = choose_offsets(trial);
    const numbers offsets = spoilt(trial, right);
    const items in = trial.input("in", static_cast<std::size_t>(right.back()));
    RC_ASSERT(scan_by_offsets(trial.tested(), offsets, in).fault ==
              scan_by_offsets(trial.reference(), offsets, in).fault);
  });
  for_example(subjects::of("scan_by_offsets").over({i32_sum::name}), [](trial& trial) {
    const auto fault_of = [&](const numbers& offsets, std::size_t length) {
      return scan_by_offsets(trial.tested(), offsets, trial.input("in", length)).fault;
    };
    RC_ASSERT(fault_of({0, 3, 2, 4}, 4) == fault_at(data_fault::bad_row_offset, 2));
    RC_ASSERT(fault_of({0, 1}, 0) == fault_at(data_fault::bad_row_offset, 1));
  });
}

TEST_CASE("scan_by_flags: one segment is a scan", "[segmented_scan][law]") {
  for_all(subjects::of("scan_by_flags").that_also_have("scan"), [](trial& trial) {
    const items no_flags(flag_type, trial.length());
    const items in = trial.input();
    const scan_options how = choose_scan_options(trial);
    RC_ASSERT(
        same(scan_by_flags(trial.tested(), no_flags, in, how), scan(trial.tested(), in, how)));
  });
}

TEST_CASE("scan_by_keys: one segment is a scan", "[segmented_scan][law]") {
  for_all(subjects::of("scan_by_keys").that_also_have("scan"), [](trial& trial) {
    const items equal_keys(trial.types().key, trial.length());
    const items in = trial.input();
    const scan_options how = choose_scan_options(trial);
    RC_ASSERT(
        same(scan_by_keys(trial.tested(), equal_keys, in, how), scan(trial.tested(), in, how)));
  });
}

TEST_CASE("scan_by_flags: a segment that crosses tiles keeps its operands in order",
          "[segmented_scan]") {
  const auto cases = [](const subject& who) {
    test_case long_segments = case_of_tiles(who, 5);
    long_segments.period = long_segments.length / 2;
    long_segments.scatter = 0;
    return std::vector{long_segments};
  };
  for_each(subjects::of("scan_by_flags").over({matrices::name}), cases, by_flags_equals_reference);
}

TEST_CASE("scan_by_keys: an output over the keys is refused", "[segmented_scan]") {
  for_example(subjects::of("scan_by_keys").over({i32_sum::name}), [](trial& trial) {
    workspace memory(trial.tested());
    const untyped_span keys = memory.in_out("keys", trial.as_keys({7, 7, 2}));
    const call over_keys{{keys, memory.input("in", trial.input("in", 3)), keys}};
    RC_ASSERT_THROWS_AS(memory.run("scan_by_keys", over_keys), argument_error);
  });
}

}  // namespace
}  // namespace scanlab::testing
