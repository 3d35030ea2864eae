// The linear recurrence. rounding_test.cpp has the law for floats that round.
#include "verify/algorithms/recurrence.hpp"

#include <algorithm>
#include <cmath>

#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("recurrence: the tiers agree", "[recurrence][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::size_t width = *rc::gen::inRange<std::size_t>(1, 70);
    const std::vector<int> a = *gen::items<int>(width * *rc::gen::inRange<std::size_t>(0, 6));
    const std::vector<int> b = *gen::items<int>(a.size());

    const items expected = recurrence(cpu, width, a, b);
    RC_ASSERT(recurrence(naive.with(shape), width, a, b) == expected);
    RC_ASSERT(recurrence(cub_lookback.with(shape), width, a, b) == expected);
    RC_ASSERT(recurrence(optimized.with(shape), width, a, b) == expected);
  };
  REQUIRE(rc::check("recurrence", law));
}

/// Factors that forget nothing and round nothing: odd integers, or for floats 1, -1, and 2 followed
/// by 1/2. The case may put zeros at its marks.
items exact_factors(trial& trial, std::size_t length) {
  const auto random = trial.random_sequence();
  const bool are_floats = trial.types().name.starts_with('f');
  const std::vector<bool> marked = trial.marks();
  const bool restarts = trial.choose("zeros in a");
  numbers a(length);
  for (std::size_t i = 0; i < length; ++i) {
    const number size = i % 4 == 1 ? 2 : i % 4 == 2 ? 0.5 : 1;
    a[i] = are_floats ? size : static_cast<number>(random(i) / 2 % 127 | 1);
    if (random(i) % 2 == 1) a[i] = -a[i];
    if (restarts && marked[i]) a[i] = 0;
  }
  return trial.note("a", trial.as_items(a));
}

template <auto Tested>
void rows_equal_reference(trial& trial, row_shape rows) {
  const items a = exact_factors(trial, rows.length);
  const items b = trial.input("b", rows.length);
  recurrence_options how;
  if (trial.choose("an initial value")) how.init = trial.initial_value();
  if (trial.choose("in place")) how.over = trial.choose("over b") ? 1 : 0;
  RC_ASSERT(near(Tested(trial.tested(), rows.width, a, b, how),
                 recurrence(trial.reference(), rows.width, a, b, how).to_numbers()));
}

void equals_reference(trial& trial) {
  rows_equal_reference<recurrence>(trial, choose_row_shape(trial));
}

void one_row_equals_reference(trial& trial) {
  rows_equal_reference<recurrence>(trial, {trial.length(), trial.length()});
}

EQUIVALENCE_TESTS("recurrence", "[recurrence]", equals_reference, kernel::recurrence, 4 + 4)
LOOK_BACK_TEST("recurrence", "[recurrence]", one_row_equals_reference, f32_sum)

TEST_CASE("reverse_recurrence: it is the recurrence of the reversed inputs",
          "[recurrence][random]") {
  for_all(subjects::of("reverse_recurrence"), [](trial& trial) {
    rows_equal_reference<reverse_recurrence>(trial, choose_row_shape(trial));
  });
}

/// From an x of 0, a head is the same as an `a` of zero.
void assert_heads_restart(trial& trial, const items& cut, const std::vector<bool>& is_head) {
  const std::size_t length = is_head.size();
  const items a = exact_factors(trial, length);
  const items b = trial.input("b", length);
  numbers with_zeros = a.to_numbers();
  for (std::size_t i = 0; i < length; ++i) with_zeros[i] *= is_head[i] ? 0 : 1;
  const auto [of_a, of_b, of_x] = recurrence_call::arrays;
  const std::array arrays{array{"cut", role::input, holds::key}, of_a, of_b, of_x};
  const outcome made = outcome_of(trial.who().algorithm, arrays, trial.tested(), {cut, a, b},
                                  {room::of(length)}, {});
  RC_ASSERT(same(made.result(), recurrence(trial.reference(), std::max<std::size_t>(length, 1),
                                           trial.as_items(with_zeros), b)));
}

TEST_CASE("recurrence: keys and offsets cut it too", "[recurrence][law]") {
  for_all(subjects::of("recurrence_by_keys"),
          [](trial& trial) { assert_heads_restart(trial, trial.keys(), trial.marks()); });
  for_all(subjects::of("recurrence_by_offsets"), [](trial& trial) {
    const numbers offsets = choose_offsets(trial);
    std::vector<bool> is_head(static_cast<std::size_t>(offsets.back()) + 1);
    for (const number offset : offsets) is_head[static_cast<std::size_t>(offset)] = true;
    is_head.pop_back();
    assert_heads_restart(trial, trial.as_keys(offsets), is_head);
  });
}

subjects recurrences() { return subjects::of("recurrence"); }

subjects of_floats() { return recurrences().over({f32_sum::name, f64_sum::name}); }

items of_one_row(const trial& trial, const numbers& a, const numbers& b, number init = 0) {
  return recurrence(trial.tested(), a.size(), trial.as_items(a), trial.as_items(b),
                    {trial.as_items({init})});
}

TEST_CASE("recurrence: each row starts from init", "[recurrence]") {
  for_example(recurrences(), [](trial& trial) {
    const items a = trial.as_items({2, 2, 0, 3});
    const items b = trial.as_items({1, 1, 5, 1});
    RC_ASSERT(same(recurrence(trial.tested(), 4, a, b), {1, 3, 5, 16}));
    RC_ASSERT(same(recurrence(trial.tested(), 1, a, b, {trial.as_items({10})}), {21, 21, 5, 31}));
  });
}

TEST_CASE("recurrence: integers wrap", "[recurrence]") {
  for_example(recurrences().over({i32_sum::name}), [](trial& trial) {
    RC_ASSERT(
        same(of_one_row(trial, {1, 65536, 65536}, {32768, 1, 0}), {32768, -2147483647, 65536}));
  });
}

TEST_CASE("recurrence: halves are held in float", "[recurrence]") {
  for_example(recurrences().over({f16_sum::name}), [](trial& trial) {
    RC_ASSERT(same(of_one_row(trial, {1, 1, 1, 1024, 1.0 / 1024}, {2048, 1, 1, 0, 0}),
                   {2048, 2048, 2050, infinity, 2050}));
  });
}

TEST_CASE("recurrence: a zero restarts it exactly even after an infinity or a NaN",
          "[recurrence][floats]") {
  for_all(of_floats(), [](trial& trial) {
    // Before the zero, `a` or `b` is spoilt. After it, everything is as if the row began there.
    const std::size_t length = trial.length() + 2;
    const auto random = trial.random_sequence();
    const std::size_t zero = 1 + random(0) % (length - 1);
    numbers a(length, 1);
    numbers b(length, 1);
    (trial.choose("in a") ? a : b)[random(1) % zero] = trial.choose("a NaN") ? nan : infinity;
    a[zero] = trial.choose("negative zero") ? -0.0 : 0.0;
    const numbers x = of_one_row(trial, a, b, 1).to_numbers();
    RC_ASSERT(!std::isfinite(x[zero - 1]));
    for (std::size_t i = zero; i < length; ++i) RC_ASSERT(x[i] == i - zero + 1);
  });
}

TEST_CASE("recurrence: a product of many factors may leave the range while x does not",
          "[recurrence][floats]") {
  for_all(of_floats(), [](trial& trial) {
    // x jumps between powers of two over the whole range. A few factors together are twice as far.
    const int most = trial.types().in.size == sizeof(float) ? 120 : 1000;
    const auto random = trial.random_sequence();
    numbers a(trial.length() + 1);
    numbers x(a.size());
    int exponent = -most;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const int step = static_cast<int>(random(i) % (2 * most + 1)) - most;
      const int next = std::clamp(exponent + step, -most, most);
      a[i] = std::ldexp(1.0L, next - exponent);
      x[i] = std::ldexp(1.0L, exponent = next);
    }
    RC_ASSERT(same(of_one_row(trial, a, numbers(a.size(), 0), std::ldexp(1.0L, -most)), x));
  });
}

TEST_CASE("recurrence: a long product is neither an infinity nor a restart",
          "[recurrence][floats]") {
  const auto cases = [](const subject& who) {
    return std::vector{case_of_tiles(who, 4, tiling{40, 3})};
  };
  for_each(of_floats(), cases, [](trial& trial) {
    const std::size_t length = trial.length();
    const numbers zeros(length, 0);
    RC_ASSERT(same(of_one_row(trial, numbers(length, 1e30), zeros), zeros));
    RC_ASSERT(same(of_one_row(trial, numbers(length, 1e-30), zeros, infinity),
                   numbers(length, infinity)));
  });
}

TEST_CASE("recurrence: arguments that do not fit are refused", "[recurrence]") {
  for_example(recurrences().over({i32_sum::name}), [](trial& trial) {
    workspace memory(trial.tested());
    const untyped_span a = memory.in_out("a", trial.input("a", 7));
    const untyped_span b = memory.input("b", trial.input("b", 6));
    const untyped_span x = memory.output("x", trial.types().out, 6);
    const auto run = [&](std::size_t width, const std::vector<untyped_span>& arrays) {
      memory.run("recurrence", {.arrays = arrays, .width = width});
    };
    const untyped_span six{a.data, 6};
    RC_ASSERT_THROWS_AS(run(1, {a, b, x}), argument_error);
    RC_ASSERT_THROWS_AS(run(4, {six, b, x}), argument_error);
    RC_ASSERT_THROWS_AS(run(1, {six, b, {x.data, 5}}), argument_error);
    RC_ASSERT_THROWS_AS(run(1, {six, b, {static_cast<int*>(a.data) + 1, 6}}), argument_error);
  });
}

}  // namespace
}  // namespace scanlab::testing
