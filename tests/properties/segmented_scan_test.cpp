// Segmented scans, by flags and by keys.
#include <catch2/catch_test_macros.hpp>

#include "tests/properties/family.hpp"
#include "tests/properties/kit/equivalence.hpp"

namespace scanlab::testing {
namespace {

void by_flags_equals_reference(trial& trial) {
  const items flags = trial.flags();
  const items in = trial.input();
  const scan_options how = choose_scan_options(trial);
  require_same(scan_by_flags(trial.tested(), flags, in, how),
               scan_by_flags(trial.reference(), flags, in, how));
}

void by_keys_equals_reference(trial& trial) {
  const items keys = trial.keys();
  const items in = trial.input();
  const scan_options how = choose_scan_options(trial);
  require_same(scan_by_keys(trial.tested(), keys, in, how),
               scan_by_keys(trial.reference(), keys, in, how));
}

const equivalence_tests by_flags_tests({.algorithm = "scan_by_flags",
                                        .tag = "[segmented_scan]",
                                        .equals_reference = by_flags_equals_reference,
                                        .tuned_as = kernel::segmented_scan,
                                        .item_bytes = 1 + 4,
                                        .has_witness = false});

const equivalence_tests by_keys_tests({.algorithm = "scan_by_keys",
                                       .tag = "[segmented_scan]",
                                       .equals_reference = by_keys_equals_reference,
                                       .tuned_as = kernel::segmented_scan,
                                       .item_bytes = 4 + 4});

TEST_CASE("scan_by_flags: one segment is a scan", "[segmented_scan][law]") {
  for_all(subjects::of("scan_by_flags").that_also_have("scan"), [](trial& trial) {
    const items no_flags(flag_type, trial.length());
    const items in = trial.input();
    const scan_options how = choose_scan_options(trial);
    require_same(scan_by_flags(trial.tested(), no_flags, in, how), scan(trial.tested(), in, how));
  });
}

TEST_CASE("scan_by_keys: one segment is a scan", "[segmented_scan][law]") {
  for_all(subjects::of("scan_by_keys").that_also_have("scan"), [](trial& trial) {
    const items equal_keys(trial.types().key, trial.length());
    const items in = trial.input();
    const scan_options how = choose_scan_options(trial);
    require_same(scan_by_keys(trial.tested(), equal_keys, in, how), scan(trial.tested(), in, how));
  });
}

TEST_CASE("scan_by_flags: a segment that crosses tiles keeps its operands in order",
          "[segmented_scan]") {
  const auto cases = [](const subject& who) {
    test_case long_segments = case_of_tiles(who, 5, std::nullopt);
    long_segments.period = long_segments.length / 2;
    long_segments.scatter = 0;
    return std::vector{long_segments};
  };
  for_each(subjects::of("scan_by_flags").over({matrices::name}), cases, by_flags_equals_reference);
}

TEST_CASE("scan_by_keys: an output over the keys is refused", "[segmented_scan]") {
  for_example(subjects::of("scan_by_keys").over({i32_sum::name}), [](trial& trial) {
    workspace memory(trial.tested());
    const untyped_span keys = memory.in_out("keys", items::of(trial.types().key, {7, 7, 2}));
    try {
      memory.run("scan_by_keys", {{keys, memory.input("in", trial.input("in", 3)), keys}});
    } catch (const argument_error&) {
      return;
    }
    throw violation("the call was not refused");
  });
}

}  // namespace
}  // namespace scanlab::testing
