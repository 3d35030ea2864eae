// The grouping of pairs. That of records is in records_test.cpp.
#include <catch2/catch_test_macros.hpp>
#include <limits>

#include "tests/properties/family.hpp"
#include "tests/properties/kit/equivalence.hpp"
#include "verify/algorithms/group.hpp"

namespace scanlab::testing {
namespace {

/// The sorted keys, the sorted values, and the sizes of the groups.
outcome group(const runner& who, const items& keys, const items& values, std::size_t room,
              either_order order = {}) {
  workspace memory(who);
  const call with{.arrays = {memory.input("keys", keys), memory.input("values", values),
                             memory.output("sorted_keys", keys.type(), keys.size()),
                             memory.output("sorted_values", values.type(), keys.size()),
                             memory.output("sizes", who.algebra->out, room),
                             memory.output("count", count_type, 1)},
                  .function = &order};
  const fault_message fault = memory.run_for_fault(group_pairs_call::name, with);
  const auto count = static_cast<std::size_t>(memory.read(with.arrays[5]).to_numbers()[0]);
  return {{memory.read(with.arrays[2]), memory.read(with.arrays[3]),
           memory.read(with.arrays[4], count)},
          count,
          fault};
}

void equals_reference(trial& trial) {
  const items keys = trial.note("keys", trial.sort_keys(trial.types().key));
  const items values = trial.input("values");
  const either_order order{.falling = trial.choose("descending")};
  const std::size_t room =
      choose_room(trial, group(trial.reference(), keys, values, keys.size()).count);
  require_same(group(trial.tested(), keys, values, room, order),
               group(trial.reference(), keys, values, room, order));
}

const equivalence_tests tests({.algorithm = "group_pairs",
                               .tag = "[group]",
                               .equals_reference = equals_reference,
                               .plain_algebra = i8_into_i32::name,
                               .tuned_as = kernel::group,
                               .item_bytes = 1 + 2,
                               .has_witness = false});

TEST_CASE("group_pairs: keys that tie are one group, whatever their bits", "[group]") {
  for_example(subjects::of("group_pairs").over({f64_into_i32::name}), [](trial& trial) {
    const number nan = std::numeric_limits<number>::quiet_NaN();
    const outcome made =
        group(trial.tested(), items::of(trial.types().key, {nan, 0.0, 2, -0.0, -nan, 0.0}),
              items::of(trial.types().in, {0, 1, 2, 3, 4, 5}), 6);
    require_same(made.outputs[1], numbers{1, 3, 5, 2, 0, 4}, "sorted_values");
    require_same(made.outputs[2], numbers{3, 1, 2}, "sizes");
  });
}

}  // namespace
}  // namespace scanlab::testing
