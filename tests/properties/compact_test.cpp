// Compaction and stable partition.
#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("compact: the tiers agree", "[compact][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::vector<int> in = *gen::items<int>(fitting(shape));

    const outcome expected = compact(cpu, in);
    RC_ASSERT(compact(naive.with(shape), in) == expected);
    RC_ASSERT(compact(cub_lookback.with(shape), in) == expected);
    RC_ASSERT(compact(optimized.with(shape), in) == expected);
  };
  REQUIRE(rc::check("compact", law));
}

void equals_reference(trial& trial) {
  const items in = trial.odd_where_marked();
  const std::size_t kept = compact(trial.reference(), in).count();
  if (trial.choose("partition")) {
    const std::size_t kept_room = trial.choose_room(kept);
    // With both outputs too short, either may be the one that is reported.
    const std::size_t rest_room =
        kept_room < kept ? in.size() : trial.choose_room(in.size() - kept);
    RC_ASSERT(same(partition(trial.tested(), in, kept_room, rest_room),
                   partition(trial.reference(), in, kept_room, rest_room)));
  } else if (trial.choose("in place", demand::in_place)) {
    RC_ASSERT(
        same(compact(trial.tested(), in, {}, /*in_place=*/true), compact(trial.reference(), in)));
  } else {
    const std::size_t room = trial.choose_room(kept);
    RC_ASSERT(same(compact(trial.tested(), in, room), compact(trial.reference(), in, room)));
  }
}

EQUIVALENCE_TESTS("compact", "[compact]", equals_reference, kernel::compact, 4 + 2)
LOOK_BACK_TEST("compact", "[compact]", equals_reference, i32_sum)
WITNESS_TEST("compact", "[compact]", equals_reference)

subjects of_integers() { return subjects::of("compact").over({i32_sum::name}); }

TEST_CASE("compact: a last item that is kept is counted", "[compact]") {
  for_example(of_integers(), [](trial& trial) {
    const outcome result = compact(trial.tested(), trial.as_items({2, 3, 4, 5}), 4);
    RC_ASSERT(result.count() == 2U);
    RC_ASSERT(same(result["kept"], numbers{3, 5}));
  });
}

TEST_CASE("compact: in place no tile overwrites input that is still unread", "[compact]") {
  // Half of the items are dropped, so most tiles write where another one reads.
  const auto cases = [](const subject& who) {
    std::vector<test_case> made;
    for (std::uint64_t seed = 0; seed < 2 * schedules.size(); ++seed) {
      made.push_back(seed % 2 == 0 ? case_of_tiles(who, 70, tiling{2, 2})
                                   : case_of_tiles(who, 9, tiling{70, 4, 2}));
      made.back().scatter = 2;
      made.back().schedule = seed % schedules.size();
      made.back().seed = seed;
    }
    return made;
  };
  for_each(of_integers().that_must_meet(demand::in_place), cases, [](trial& trial) {
    const items in = trial.odd_where_marked();
    RC_ASSERT(
        same(compact(trial.tested(), in, {}, /*in_place=*/true), compact(trial.reference(), in)));
  });
}

TEST_CASE("compact: an output that is too short is filled and is a fault", "[compact]") {
  for_example(of_integers().that_must_meet(demand::short_outputs), [](trial& trial) {
    const items in = trial.as_items({1, 2, 3, 5, 6, 8, 10});
    const outcome few_kept = compact(trial.tested(), in, 2);
    RC_ASSERT(same(few_kept["kept"], numbers{1, 3}));
    RC_ASSERT(few_kept.count() == 3U);
    RC_ASSERT(few_kept.fault == fault_at(data_fault::output_too_short, 3));

    const outcome few_others = partition(trial.tested(), in, 3, 1);
    RC_ASSERT(same(few_others["rest"], numbers{2}));
    RC_ASSERT(few_others.fault == fault_at(data_fault::output_too_short, 4));
  });
}

TEST_CASE("compact: what a partition keeps is the compaction", "[compact][law]") {
  for_all(of_integers(), [](trial& trial) {
    const items in = trial.odd_where_marked();
    const outcome parts = partition(trial.tested(), in, in.size(), in.size());
    RC_ASSERT(same(parts["kept"], compact(trial.tested(), in)["kept"]));
    RC_ASSERT(compact(trial.tested(), parts["rest"]).count() == 0U);
  });
}

}  // namespace
}  // namespace scanlab::testing
