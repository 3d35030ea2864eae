// Radix sort of keys and of pairs, and top-k.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

#include "reference_cpu/sort.hpp"
#include "reference_cpu/top_k.hpp"
#include "tests/properties/instances/sort_calls.hpp"
#include "tests/properties/kit/equivalence.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

struct two_arrays {
  items first;
  items second;
};

untyped_span input_in(workspace& memory, const std::string& name, const items& in, bool in_place) {
  return in_place ? memory.in_out(name, in) : memory.input(name, in);
}

items sorted_keys(const runner& who, const items& in, either_order order = {},
                  bool in_place = false) {
  workspace memory(who);
  const untyped_span from = input_in(memory, "in", in, in_place);
  const untyped_span to = in_place ? from : memory.output("out", in.type(), in.size() + 1);
  memory.run(sort_keys_call::name, {.arrays = {from, to}, .function = &order});
  return memory.read(to, in.size());
}

two_arrays sorted_pairs(const runner& who, const items& keys, const items& values,
                        either_order order = {}, bool keys_in_place = false,
                        bool values_in_place = false) {
  workspace memory(who);
  const untyped_span from_keys = input_in(memory, "keys", keys, keys_in_place);
  const untyped_span from_values = input_in(memory, "values", values, values_in_place);
  const untyped_span to_keys =
      keys_in_place ? from_keys : memory.output("out_keys", keys.type(), keys.size());
  const untyped_span to_values =
      values_in_place ? from_values : memory.output("out_values", values.type(), keys.size() + 1);
  memory.run(sort_pairs_call::name,
             {.arrays = {from_keys, from_values, to_keys, to_values}, .function = &order});
  return {memory.read(to_keys), memory.read(to_values, keys.size())};
}

/// The items and their places.
two_arrays top(const runner& who, const items& in, std::size_t k, either_order order) {
  workspace memory(who);
  const std::size_t found = std::min(k, in.size());
  const untyped_span from = memory.input("in", in);
  const untyped_span best = memory.output("best", in.type(), found + 1);
  const untyped_span places = memory.output("places", count_type, found + 1);
  memory.run(top_k_call::name, {.arrays = {from, places, best}, .k = k, .function = &order});
  return {memory.read(best, found), memory.read(places, found)};
}

items random_keys(trial& trial, const item_type& type) {
  return trial.note("keys", trial.sort_keys(type));
}

void keys_equal_reference(trial& trial) {
  const either_order order{trial.choose("descending")};
  const bool in_place = trial.choose("in place");
  const items in = random_keys(trial, trial.types().in);
  require_same(sorted_keys(trial.tested(), in, order, in_place),
               sorted_keys(trial.reference(), in, order));
}

void pairs_equal_reference(trial& trial) {
  const either_order order{trial.choose("descending")};
  const bool keys_in_place = trial.choose("keys in place");
  const bool values_in_place = trial.choose("values in place");
  const items keys = random_keys(trial, trial.types().key);
  const items values = trial.input("values");
  const two_arrays actual =
      sorted_pairs(trial.tested(), keys, values, order, keys_in_place, values_in_place);
  const two_arrays expected = sorted_pairs(trial.reference(), keys, values, order);
  require_same(actual.first, expected.first, "out_keys");
  require_same(actual.second, expected.second, "out_values");
}

void top_k_equals_reference(trial& trial) {
  const either_order order{!trial.choose("smallest")};
  const items in = random_keys(trial, trial.types().in);
  const std::size_t most = trial.choose("k up to and past the length") ? in.size() + 2 : 9;
  const std::size_t k = most - trial.random_sequence()(0) % (most + 1);
  trial.note("k", items::of(count_type, {static_cast<number>(k)}));
  const two_arrays actual = top(trial.tested(), in, k, order);
  const two_arrays expected = top(trial.reference(), in, k, order);
  require_same(actual.first, expected.first, "best");
  require_same(actual.second, expected.second, "places");
}

// A sort looks back once for each digit, so its test for stalled tiles, below, has fewer of them.
const equivalence_tests key_tests({.algorithm = "sort_keys",
                                   .tag = "[sort][compute_90]",
                                   .equals_reference = keys_equal_reference,
                                   .tuned_as = kernel::sort,
                                   .item_bytes = 4 + 2,
                                   .looks_back = false});
const equivalence_tests pair_tests({.algorithm = "sort_pairs",
                                    .tag = "[sort]",
                                    .equals_reference = pairs_equal_reference,
                                    .plain_algebra = i8_sum::name,
                                    .tuned_as = kernel::sort,
                                    .item_bytes = 1 + 1 + 2,
                                    .looks_back = false});
const equivalence_tests top_tests({.algorithm = "top_k",
                                   .tag = "[top_k][compute_90]",
                                   .equals_reference = top_k_equals_reference,
                                   .plain_algebra = i8_sum::name,
                                   .tuned_as = kernel::top_k,
                                   .item_bytes = 1});

constexpr number nan = std::numeric_limits<number>::quiet_NaN();
constexpr number infinity = std::numeric_limits<number>::infinity();

subjects float_pairs() { return subjects::of("sort_pairs").over({f64_into_i32::name}); }

/// Sorts the keys beside their places, and requires those to come out as `expected`.
void require_order(trial& trial, const numbers& keys, either_order order, const numbers& expected) {
  numbers places;
  numbers moved;
  for (const number place : expected) {
    places.push_back(static_cast<number>(places.size()));
    moved.push_back(keys.at(static_cast<std::size_t>(place)));
  }
  const two_arrays result = sorted_pairs(trial.tested(), items::of(trial.types().key, keys),
                                         items::of(trial.types().in, places), order);
  require_same(result.second, expected, "out_values");
  require_same(result.first, moved, "out_keys");
}

TEST_CASE("sort_pairs: zeros of both signs tie, and keep their order and their signs", "[sort]") {
  for_example(float_pairs(), [](trial& trial) {
    const numbers keys{0.0, -0.0, 1, -0.0, -1, 0.0};
    require_order(trial, keys, {}, {4, 0, 1, 3, 5, 2});
    require_order(trial, keys, {.falling = true}, {2, 0, 1, 3, 5, 4});
  });
}

TEST_CASE("sort_pairs: NaNs of both signs tie, above infinity", "[sort]") {
  for_example(float_pairs(), [](trial& trial) {
    const numbers keys{nan, infinity, -nan, -infinity, nan, 2};
    require_order(trial, keys, {}, {3, 5, 1, 0, 2, 4});
    require_order(trial, keys, {.falling = true}, {0, 2, 4, 1, 5, 3});
  });
}

TEST_CASE("top_k: NaNs of both signs tie, above infinity", "[top_k]") {
  for_example(subjects::of("top_k").over({f64_sum::name}), [](trial& trial) {
    const items in = items::of(trial.types().in, {1, -nan, infinity, nan, -0.0, -nan, 0.0});
    require_same(top(trial.tested(), in, 2, {.falling = true}).second, numbers{1, 3}, "places");
    require_same(top(trial.tested(), in, 4, {.falling = true}).second, numbers{1, 3, 5, 2},
                 "places");
    require_same(top(trial.tested(), in, 9, {}).second, numbers{4, 6, 0, 2, 1, 3, 5}, "places");
  });
}

// The tiers share the ranks, so this is what holds the ranks to the numbers' own order.
TEST_CASE("sort_keys: the result never falls, and NaNs come last", "[sort][law]") {
  const auto rises = [](number left, number right) {
    return std::isnan(right) ? !std::isnan(left) : left < right;
  };
  for_all(subjects::of("sort_keys").in({method::cpu}).over({i32_sum::name, f64_sum::name}),
          [&](trial& trial) {
            const items in = random_keys(trial, trial.types().in);
            require(std::ranges::is_sorted(sorted_keys(trial.tested(), in).to_numbers(), rises),
                    "a key is less than the one before it");
          });
}

TEST_CASE("sort_pairs: a digit's look-back may cross many stalled tiles", "[sort][windows]") {
  const auto cases = [](const subject& who) {
    std::vector<test_case> made(4, case_of_tiles(who, 60, tiling{3, 1}));
    for (std::uint64_t seed = 0; seed < made.size(); ++seed) {
      made[seed].schedule = seed % 2 == 0 ? stalling_schedule : shuffled_schedule;
      made[seed].seed = seed;
      made[seed].bits = 2;
    }
    return made;
  };
  for_each_far_look_back(subjects::of("sort_pairs").in({method::optimized}).over({i8_sum::name}),
                         cases, pairs_equal_reference);
}

TEST_CASE("sort and top_k refuse outputs that are short or that overlap", "[sort]") {
  std::vector<int> all(8);
  std::vector<std::size_t> places(2);
  const auto part = [&](std::size_t first, std::size_t size) {
    return host_span<int>(&all[first], size);
  };
  CHECK_THROWS_AS(sort_keys(cpu, part(0, 3), part(4, 2)), argument_error);
  CHECK_THROWS_AS(sort_keys(cpu, part(0, 3), part(1, 3)), argument_error);
  CHECK_THROWS_AS(sort_pairs(cpu, part(0, 2), part(2, 1), part(4, 2), part(6, 2)), argument_error);
  CHECK_THROWS_AS(sort_pairs(cpu, part(0, 2), part(2, 2), part(2, 2), part(6, 2)), argument_error);
  CHECK_THROWS_AS(sort_pairs(cpu, part(0, 2), part(2, 2), part(4, 2), part(0, 2)), argument_error);
  CHECK_THROWS_AS(sort_pairs(cpu, part(0, 2), part(2, 2), part(4, 2), part(4, 2)), argument_error);
  CHECK_THROWS_AS(top_k(cpu, part(0, 4), 3, part(4, 3), places), argument_error);
  CHECK_THROWS_AS(top_k(cpu, part(0, 4), 2, part(0, 2), places), argument_error);
}

void run_optimized(std::string_view algorithm, const call& with, scratch_pool& pool) {
  const instance* target =
      find_instance({algorithm, method::optimized, &algebra_named(i32_sum::name)});
  REQUIRE(target != nullptr);
  target->run({.pool = &pool}, with);
  optimized.with(pool).check();
}

/// Selects from 2^power - 1 distinct keys, and then sorts them in place.
void check_scrambled_keys(int power) {
  const std::size_t length = (std::size_t{1} << power) - 1;
  device_array<std::int32_t> keys(length);
  const untyped_span all{keys.data(), length};
  fill_scrambled(keys.view());
  REQUIRE(count_misplaced(keys.view()) > length / 2);

  scratch_pool pool;
  device_array<std::int32_t> best(1);
  device_array<std::size_t> place(1);
  const either_order falling{.falling = true};
  run_optimized(
      top_k_call::name,
      {.arrays = {all, {place.data(), 1}, {best.data(), 1}}, .k = 1, .function = &falling}, pool);
  CHECK(ascending{}(best.to_host()[0]) == length);

  pool.release();
  run_optimized(sort_keys_call::name, {{all, all}}, pool);
  CHECK(count_misplaced(keys.view()) == 0);
  const std::size_t bytes = length * sizeof(std::int32_t);
  CHECK(pool.bytes() <= bytes + bytes / 10);
}

TEST_CASE("sort_keys: the scratch is one copy of the input and under a tenth more", "[sort]") {
  check_scrambled_keys(17);
}

// The naive tier's scratch is 20 bytes a key, which no GPU has room for.
TEST_CASE("sort_keys and top_k: nearly 2^32 keys", "[huge]") {
  if (emulator::is_emulated()) SKIP("this many items need a GPU");
  try {
    check_scrambled_keys(32);
  } catch (const out_of_device_memory& error) {
    SKIP(error.what());
  }
}

}  // namespace
}  // namespace scanlab::testing
