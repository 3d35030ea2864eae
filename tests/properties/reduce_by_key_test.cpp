// Reduce-by-key.
#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("reduce_by_key: the tiers agree", "[reduce_by_key][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::vector<int> keys = *gen::keys(fitting(shape));
    const std::vector<int> values = *gen::items<int>(keys.size());

    const outcome expected = reduce_by_key(cpu, keys, values);
    RC_ASSERT(reduce_by_key(naive.with(shape), keys, values) == expected);
    RC_ASSERT(reduce_by_key(cub_lookback.with(shape), keys, values) == expected);
    RC_ASSERT(reduce_by_key(optimized.with(shape), keys, values) == expected);
  };
  REQUIRE(rc::check("reduce_by_key", law));
}

void equals_reference(trial& trial) {
  const items keys = trial.keys();
  const items values = trial.input("values");
  const std::size_t room =
      trial.choose_room(reduce_by_key(trial.reference(), keys, values).count());
  RC_ASSERT(same(reduce_by_key(trial.tested(), keys, values, room),
                 reduce_by_key(trial.reference(), keys, values, room)));
}

EQUIVALENCE_TESTS("reduce_by_key", "[reduce_by_key]", equals_reference, kernel::reduce_by_key,
                  4 + 4 + 2)
LOOK_BACK_TEST("reduce_by_key", "[reduce_by_key]", equals_reference, i32_sum)
WITNESS_TEST("reduce_by_key", "[reduce_by_key]", equals_reference)

subjects reducers() { return subjects::of("reduce_by_key"); }

TEST_CASE("reduce_by_key: a run may start exactly on a tile", "[reduce_by_key]") {
  const auto cases = [](const subject& who) {
    std::vector<test_case> made;
    for (const auto shape : {std::optional<tiling>{}, std::optional{tiling{33, 2}}}) {
      const std::size_t tile = tile_size(who.tiling_used(shape));
      for (const std::size_t period : {tile, 2 * tile}) {
        made.push_back({.length = 4 * tile + 1, .period = period});
        if (shape) made.back().set_shape(*shape);
      }
    }
    return made;
  };
  for_each(reducers().over({i32_sum::name, triples::name}), cases, equals_reference);
}

TEST_CASE("reduce_by_key: the total of one run is the reduction", "[reduce_by_key][law]") {
  for_all(reducers().that_also_have("reduce"), [](trial& trial) {
    const items values = trial.input("values", trial.length() + 1);
    const items equal_keys(trial.types().key, values.size());
    RC_ASSERT(same(reduce_by_key(trial.tested(), equal_keys, values)["totals"],
                   reduce(trial.tested(), values)));
  });
}

}  // namespace
}  // namespace scanlab::testing
