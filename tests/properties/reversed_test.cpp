// An input that is stored backwards and passed `reversed` gives what the plain one gives. The scans
// and the recurrence have this law in their own files.
#include "tests/properties/family.hpp"
#include "verify/algorithms/compact.hpp"
#include "verify/algorithms/reduce.hpp"
#include "verify/algorithms/reduce_by_key.hpp"
#include "verify/algorithms/run_length.hpp"

namespace scanlab::testing {
namespace {

/// Calls the trial's algorithm, which has the arrays of `Description`.
template <class Description>
outcome from_flipped(const trial& trial, std::vector<items> inputs, const std::vector<room>& rooms,
                     const call& with = {}) {
  for (items& each : inputs) each = flipped(each);
  return outcome_of(trial.who().algorithm, Description::arrays, trial.tested(), inputs, rooms,
                    with);
}

TEST_CASE("reduce: the input may be reversed", "[reduce][random]") {
  for_all(subjects::of("reduce_of_reversed"), [](trial& trial) {
    const items in = trial.input("in", trial.length() + 1);
    RC_ASSERT(same(from_flipped<reduce_call>(trial, {in}, {room::of(1)}).result(),
                   reduce(trial.reference(), in)));
  });
}

TEST_CASE("reduce_by_rows: the input may be reversed", "[segmented_reduce][random]") {
  for_all(subjects::of("rows_of_reversed"), [](trial& trial) {
    const auto [width, length] = choose_row_shape(trial);
    const items in = trial.input("in", length);
    const room totals = room::of(length / width);
    RC_ASSERT(same(from_flipped<reduce_call>(trial, {in}, {totals}, {.width = width}).result(),
                   reduce_by_rows(trial.reference(), width, in)));
  });
}

TEST_CASE("compact: the input may be reversed", "[compact][random]") {
  for_all(subjects::of("compact_of_reversed"), [](trial& trial) {
    const items in = trial.odd_where_marked();
    RC_ASSERT(same(from_flipped<compact_call>(trial, {in}, {room::up_to(in.size())}),
                   compact(trial.reference(), in)));
  });
}

TEST_CASE("run_length: the input may be reversed", "[run_length][random]") {
  for_all(subjects::of("runs_of_reversed"), [](trial& trial) {
    const items in = trial.keys();
    const room runs = room::up_to(in.size());
    RC_ASSERT(same(from_flipped<run_length_call>(trial, {in}, {runs, runs}),
                   run_length(trial.reference(), in)));
  });
}

TEST_CASE("reduce_by_key: the inputs may be reversed", "[reduce_by_key][random]") {
  for_all(subjects::of("totals_of_reversed"), [](trial& trial) {
    const items keys = trial.keys();
    const items values = trial.input("values");
    const room runs = room::up_to(keys.size());
    RC_ASSERT(same(from_flipped<reduce_by_key_call>(trial, {keys, values}, {runs, runs}),
                   reduce_by_key(trial.reference(), keys, values)));
  });
}

}  // namespace
}  // namespace scanlab::testing
