// Segmented scans, by flags and by keys.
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
