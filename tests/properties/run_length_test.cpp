// Run-length encoding.
#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("run_length: the tiers agree", "[run_length][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::vector<int> in = *gen::keys(fitting(shape));

    const outcome expected = run_length(cpu, in);
    RC_ASSERT(run_length(naive.with(shape), in) == expected);
    RC_ASSERT(run_length(cub_lookback.with(shape), in) == expected);
    RC_ASSERT(run_length(optimized.with(shape), in) == expected);
  };
  REQUIRE(rc::check("run_length", law));
}

void equals_reference(trial& trial) {
  const items in = trial.keys();
  const std::size_t room = trial.choose_room(run_length(trial.reference(), in).count());
  RC_ASSERT(same(run_length(trial.tested(), in, room), run_length(trial.reference(), in, room)));
}

EQUIVALENCE_TESTS("run_length", "[run_length]", equals_reference, kernel::run_length, 4 + 2)
LOOK_BACK_TEST("run_length", "[run_length]", equals_reference, i32_sum)
WITNESS_TEST("run_length", "[run_length]", equals_reference)

subjects encoders() { return subjects::of("run_length"); }

/// The algebra whose keys are floats.
subjects of_floats() { return encoders().over({f64_into_i32::name}); }

items decode(const items& values, const numbers& lengths) {
  items decoded(values.type(), 0);
  for (std::size_t run = 0; run < lengths.size(); ++run) {
    for (auto left = static_cast<std::int64_t>(lengths[run]); left > 0; --left)
      decoded.append(values.slice(run, 1));
  }
  return decoded;
}

TEST_CASE("run_length: decoding gives back the input", "[run_length][law]") {
  // Not for floats, where a run of zeros keeps only its first sign.
  for_all(encoders().over({i8_into_i32::name, i32_sum::name, i64_max::name}), [](trial& trial) {
    const items in = trial.keys();
    const outcome code = run_length(trial.tested(), in);
    RC_ASSERT(same(decode(code["values"], code["lengths"].to_numbers()), in));
  });
}

TEST_CASE("run_length: it is the reduce-by-key of ones", "[run_length][law]") {
  for_all(encoders().over({i32_sum::name, f64_into_i32::name}), [](trial& trial) {
    const items in = trial.keys();
    const items ones = trial.as_items(numbers(in.size(), 1));
    RC_ASSERT(same(run_length(trial.tested(), in), reduce_by_key(trial.tested(), in, ones)));
  });
}

TEST_CASE("run_length: the count of an empty input is written", "[run_length]") {
  for_example(encoders(), [](trial& trial) {
    RC_ASSERT(run_length(trial.tested(), items(trial.types().key, 0), 0).count() == 0U);
  });
}

TEST_CASE("run_length: a NaN is a run of its own", "[run_length]") {
  for_example(of_floats(), [](trial& trial) {
    const items in = trial.as_keys({nan, 2});
    const outcome code = run_length(trial.tested(), in, 2);
    RC_ASSERT(same(code["values"], in));
    RC_ASSERT(same(code["lengths"], numbers{1, 1}));
  });
}

TEST_CASE("run_length: the two zeros are one run that is keyed by the first", "[run_length]") {
  for_example(of_floats(), [](trial& trial) {
    const outcome code = run_length(trial.tested(), trial.as_keys({-0.0, +0.0}), 2);
    RC_ASSERT(same(code["values"], numbers{-0.0}));
    RC_ASSERT(same(code["lengths"], numbers{2}));
  });
}

TEST_CASE("run_length: outputs that are too short are filled and are a fault", "[run_length]") {
  for_example(encoders().that_must_meet(demand::short_outputs), [](trial& trial) {
    const outcome code = run_length(trial.tested(), trial.as_keys({7, 7, 2, 5, 5}), 2);
    RC_ASSERT(same(code["values"], numbers{7, 2}));
    RC_ASSERT(same(code["lengths"], numbers{2, 1}));
    RC_ASSERT(code.count() == 3U);
    RC_ASSERT(code.fault == fault_at(data_fault::output_too_short, 3));
  });
}

}  // namespace
}  // namespace scanlab::testing
