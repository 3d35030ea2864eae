// Sums of floats that do round. A tier may differ from the reference, but only within the bound
// that its depth allows, and it gives the same bits every time.
#include <algorithm>
#include <cmath>

#include "reference_cpu/fixup.hpp"
#include "reference_cpu/reduce.hpp"
#include "reference_cpu/reduce_by_key.hpp"
#include "reference_cpu/scan.hpp"
#include "reference_cpu/segmented_reduce.hpp"
#include "reference_cpu/segmented_scan.hpp"
#include "reference_cpu/spmv.hpp"
#include "tests/properties/family.hpp"
#include "verify/algorithms/column_scan.hpp"
#include "verify/algorithms/parts/rounding.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

/// Floats of both signs, over twelve orders of magnitude.
items mixed_magnitudes(const item_type& type, std::size_t count,
                       const std::function<std::uint64_t(std::size_t)>& random) {
  numbers values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random(i);
    const int exponent = static_cast<int>(bits % 41) - 20 - 63;
    values[i] = std::ldexp(static_cast<number>(static_cast<std::int64_t>(bits)), exponent);
  }
  return items::of(type, values);
}

items rounding_input(trial& trial, const std::string& name, std::size_t count) {
  return trial.note(name, mixed_magnitudes(trial.types().in, count, trial.random_sequence()));
}

/// One algorithm, on one input.
struct float_problem {
  std::function<items(const runner&)> in_tier;
  /// The CPU tier in long double. It passes each array of floats through `widen` first.
  std::function<numbers(numbers (*widen)(const items&))> in_wide_reference;
};

numbers as_they_are(const items& values) { return values.to_numbers(); }

numbers magnitudes(const items& values) {
  numbers wide = values.to_numbers();
  for (number& value : wide) value = std::fabs(value);
  return wide;
}

bool is_single(const trial& trial) { return trial.types().in.size == sizeof(float); }

number roundoff_in(const trial& trial) {
  return is_single(trial) ? roundoff_of<float> : roundoff_of<double>;
}

/// The most by which the tier's additions are off, as a share of the sizes of the terms.
number error_of_sums(const trial& trial) {
  const tiling shape = trial.tiling_used();
  const method by = trial.who().tier;
  const std::size_t length = trial.length();
  const std::size_t roundings =
      roundings_in_sum(by, length, length,
                       {static_cast<std::size_t>(shape.threads),
                        static_cast<std::size_t>(shape.items_per_thread), tile_size(shape)});
  return relative_error(by, roundings, length, roundoff_in(trial));
}

/// The recurrence in long double, and how far from it each x may be.
std::pair<numbers, numbers> wide_recurrence(const trial& trial, std::size_t width,
                                            const items& factors, const items& terms) {
  const number smallest = is_single(trial) ? std::numeric_limits<float>::denorm_min()
                                           : std::numeric_limits<double>::denorm_min();
  const number relative = error_of_sums(trial);
  const numbers a = factors.to_numbers();
  numbers x = terms.to_numbers();
  numbers tolerance(x.size());
  number sizes = 0;
  number error = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const number factor = i % width == 0 ? 0 : a[i];
    sizes = std::fabs(factor) * sizes + std::fabs(x[i]);
    if (i > 0) x[i] += factor * x[i - 1];
    error = product_error_after(error, std::fabs(factor), sizes, roundoff_in(trial), smallest);
    tolerance[i] = relative * (sizes + error) + error;
  }
  return {x, tolerance};
}

void assert_within_bound(const trial& trial, const float_problem& problem) {
  const number error = error_of_sums(trial);
  numbers tolerance = problem.in_wide_reference(magnitudes);
  for (number& each : tolerance) each *= error;
  RC_ASSERT(
      near(problem.in_tier(trial.tested()), problem.in_wide_reference(as_they_are), tolerance));
}

/// On the emulator, each run has a schedule and a seed of its own.
void assert_same_bits(const trial& trial, const float_problem& problem, int runs) {
  const items first = problem.in_tier(trial.tested());
  runner again = trial.tested();
  for (int run = 1; run < runs; ++run) {
    again.order = {schedules.at((trial.recipe().schedule + run) % schedules.size()),
                   again.order.seed + 1};
    RC_ASSERT(same(problem.in_tier(again), first, "a later run's out"));
  }
}

using problem_maker = float_problem (*)(trial&);

subjects float_sums(std::string_view algorithm) {
  return subjects::of(algorithm).over({f32_sum::name, f64_sum::name});
}

void check_rounding(std::string_view algorithm, problem_maker make) {
  for_all(float_sums(algorithm).that_must_meet(demand::bounded_rounding), [&](trial& trial) {
    const float_problem problem = make(trial);
    assert_within_bound(trial, problem);
    if (trial.who().must_meet(demand::reproducible_floats)) assert_same_bits(trial, problem, 2);
  });
}

/// Enough tiles that look-backs stop in other places from run to run.
void check_many_runs(const subjects& all, problem_maker make, int runs) {
  const auto cases = [](const subject& who) {
    if (emulator::is_emulated()) return std::vector{case_of_tiles(who, 40, tiling{2, 2, 4})};
    return std::vector{case_of_tiles(who, 400)};
  };
  for_each(all.in({method::optimized}), cases,
           [&](trial& trial) { assert_same_bits(trial, make(trial), runs); });
}

float_problem scan_problem(trial& trial) {
  const items in = rounding_input(trial, "in", trial.length());
  return {[=](const runner& who) { return scan(who, in); },
          [=](auto widen) {
            numbers out(in.size());
            scanlab::inclusive_scan(cpu, widen(in), out);
            return out;
          }};
}

float_problem reduce_problem(trial& trial) {
  const items in = rounding_input(trial, "in", trial.length());
  return {[=](const runner& who) { return reduce(who, in); },
          [=](auto widen) {
            numbers out(1);
            scanlab::reduce(cpu, widen(in), out);
            return out;
          }};
}

float_problem inner_product_problem(trial& trial) {
  const items a = rounding_input(trial, "a", trial.length());
  const items b = rounding_input(trial, "b", trial.length());
  return {[=](const runner& who) { return inner_product(who, a, b); },
          [=](auto widen) {
            numbers out(1);
            scanlab::inner_product(cpu, widen(a), widen(b), out);
            return out;
          }};
}

float_problem segmented_scan_problem(trial& trial) {
  const items flags = trial.flags();
  const items in = rounding_input(trial, "in", trial.length());
  return {[=](const runner& who) { return scan_by_flags(who, flags, in); },
          [=](auto widen) {
            numbers out(in.size());
            scanlab::inclusive_segmented_scan(cpu, by_flags(flags.to_numbers()), widen(in), out);
            return out;
          }};
}

/// A width that leaves the case several rows.
std::size_t width_for(trial& trial) {
  const std::size_t widest = std::clamp<std::size_t>(trial.length() / 16, 1, 70);
  return 1 + trial.random_sequence()(0) % widest;
}

float_problem column_scan_problem(trial& trial) {
  const std::size_t width = width_for(trial);
  const items in = rounding_input(trial, "in", trial.length() / width * width);
  return {[=](const runner& who) {
            return outcome_of<scan_by_columns_call>(who, {in}, {room::of(in.size())},
                                                    {.width = width})
                .result();
          },
          [=](auto widen) {
            numbers out(in.size());
            scanlab::inclusive_segmented_scan(cpu, by_columns(width), widen(in), out);
            return out;
          }};
}

float_problem reduce_by_key_problem(trial& trial) {
  const items keys = trial.keys();
  const items values = rounding_input(trial, "values", trial.length());
  return {[=](const runner& who) { return reduce_by_key(who, keys, values)["totals"]; },
          [=](auto widen) {
            numbers out_keys(keys.size());
            numbers totals(keys.size());
            std::array<std::size_t, 1> count{};
            scanlab::reduce_by_key(cpu, keys.to_numbers(), widen(values), out_keys, totals, count);
            totals.resize(count[0]);
            return totals;
          }};
}

std::vector<long> as_indices(const numbers& values) { return {values.begin(), values.end()}; }

float_problem segmented_reduce_problem(trial& trial) {
  const numbers offsets = choose_offsets(trial);
  const items in = rounding_input(trial, "in", static_cast<std::size_t>(offsets.back()));
  return {[=](const runner& who) { return reduce_by_offsets(who, offsets, in).result(); },
          [=](auto widen) {
            const std::vector<long> starts = as_indices(offsets);
            numbers totals(offsets.size() - 1);
            scanlab::segmented_reduce(cpu, by_offsets(starts), widen(in), totals);
            return totals;
          }};
}

float_problem fixup_problem(trial& trial) {
  const fixup_rows made = choose_rows(trial);
  const items rows = trial.note("rows", trial.as_keys(made.rows));
  const items partials = rounding_input(trial, "partials", trial.length());
  const items y = rounding_input(trial, "y", made.y_size);
  return {[=](const runner& who) { return fixup(who, rows, partials, y).result(); },
          [=](auto widen) {
            numbers out = widen(y);
            scanlab::segment_fixup(cpu, as_indices(made.rows), widen(partials), out);
            return out;
          }};
}

float_problem spmv_problem(trial& trial) {
  const sparsity a = choose_sparsity(trial);
  const items values = rounding_input(trial, "values", a.columns.size());
  const items x = rounding_input(trial, "x", a.width);
  return {[=](const runner& who) { return spmv(who, a, values, x).result(); },
          [=](auto widen) {
            numbers y(a.offsets.size() - 1);
            scanlab::spmv(cpu, csr(as_indices(a.offsets), as_indices(a.columns), widen(values)),
                          widen(x), y);
            return y;
          }};
}

/// Weights over six orders of magnitude, of which three in ten are zero.
items weights(trial& trial) {
  const auto random = trial.random_sequence();
  numbers values(trial.length());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint64_t bits = random(i);
    values[i] = bits % 10 < 3 ? 0 : std::exp2(-static_cast<number>(bits / 10 % 2000) / 100);
  }
  return trial.note("in", trial.as_items(values));
}

/// A scan's results, and the places at which it starts again.
struct running_sums {
  items sums;
  std::function<bool(std::size_t)> is_head = [](std::size_t) { return false; };
};

void check_never_falls(std::string_view algorithm,
                       running_sums (*sum)(trial&, const items&, const scan_options&)) {
  for_all(float_sums(algorithm).in({method::cpu, method::optimized}), [&](trial& trial) {
    const items in = weights(trial);
    scan_options how;
    how.exclusive = trial.choose("exclusive");
    if (how.exclusive || trial.choose("init")) how.init = trial.as_items({0.3});
    const running_sums made = sum(trial, in, how);
    const numbers sums = made.sums.to_numbers();
    const numbers added = in.to_numbers();
    for (std::size_t i = 1; i < sums.size(); ++i) {
      if (made.is_head(i)) continue;
      const number item = added[how.exclusive ? i - 1 : i];
      if (item == 0) RC_ASSERT(sums[i] == sums[i - 1]);
      RC_ASSERT(sums[i] >= sums[i - 1]);
    }
  });
}

TEST_CASE("scan: a sum of weights never falls", "[scan][floats]") {
  check_never_falls("scan", [](trial& trial, const items& in, const scan_options& how) {
    return running_sums{scan(trial.tested(), in, how)};
  });
}

TEST_CASE("reverse_scan: a sum of weights never falls", "[scan][floats]") {
  check_never_falls("reverse_scan", [](trial& trial, const items& in, const scan_options& how) {
    return running_sums{reverse_scan(trial.tested(), in, how)};
  });
}

TEST_CASE("scan_by_flags: a sum of weights never falls", "[segmented_scan][floats]") {
  check_never_falls("scan_by_flags", [](trial& trial, const items& in, const scan_options& how) {
    const items flags = trial.flags();
    return running_sums{scan_by_flags(trial.tested(), flags, in, how),
                        [=](std::size_t i) { return *flags.at(i) != std::byte{0}; }};
  });
}

template <auto Scan>
running_sums sums_of_rows(trial& trial, const items& in, const scan_options& how) {
  const row_shape rows = choose_row_shape(trial);
  return {Scan(trial.tested(), rows.width, in.slice(0, rows.length), how),
          [=](std::size_t i) { return i % rows.width == 0; }};
}

TEST_CASE("scan_by_rows: a sum of weights never falls", "[segmented_scan][floats]") {
  check_never_falls("scan_by_rows", sums_of_rows<scan_by_rows>);
  check_never_falls("reverse_scan_by_rows", sums_of_rows<reverse_scan_by_rows>);
}

TEST_CASE("scan_by_offsets: a sum of weights never falls", "[segmented_scan][floats]") {
  check_never_falls("scan_by_offsets", [](trial& trial, const items& in, const scan_options& how) {
    const numbers offsets = choose_offsets(trial);
    const items used = in.slice(0, static_cast<std::size_t>(offsets.back()));
    return running_sums{
        scan_by_offsets(trial.tested(), offsets, used, how).result(),
        [=](std::size_t i) { return std::ranges::binary_search(offsets, static_cast<number>(i)); }};
  });
}

TEST_CASE("scan_by_columns: a sum of weights never falls", "[column_scan][floats]") {
  for_all(float_sums("scan_by_columns"), [](trial& trial) {
    const std::size_t width = width_for(trial);
    const items in = weights(trial).slice(0, trial.length() / width * width);
    const items init = trial.as_items({0.3});
    call with{.exclusive = trial.choose("exclusive"), .width = width};
    if (with.exclusive || trial.choose("init")) with.init = init.at(0);
    const numbers sums =
        outcome_of<scan_by_columns_call>(trial.tested(), {in}, {room::of(in.size())}, with)
            .result()
            .to_numbers();
    const numbers added = in.to_numbers();
    for (std::size_t i = width; i < sums.size(); ++i) {
      if (added[with.exclusive ? i - width : i] == 0) RC_ASSERT(sums[i] == sums[i - width]);
      RC_ASSERT(sums[i] >= sums[i - width]);
    }
  });
}

TEST_CASE("scan_by_columns: floats round within the bound and reproducibly",
          "[column_scan][floats]") {
  check_rounding("scan_by_columns", column_scan_problem);
  check_many_runs(float_sums("scan_by_columns"), column_scan_problem, 20);
}

TEST_CASE("scan: floats round within the bound and reproducibly", "[scan][floats]") {
  check_rounding("scan", scan_problem);
}

TEST_CASE("reduce: floats round within the bound and reproducibly", "[reduce][floats]") {
  check_rounding("reduce", reduce_problem);
}

TEST_CASE("inner_product: floats round within the bound and reproducibly", "[reduce][floats]") {
  check_rounding("inner_product", inner_product_problem);
}

TEST_CASE("scan_by_flags: floats round within the bound and reproducibly",
          "[segmented_scan][floats]") {
  check_rounding("scan_by_flags", segmented_scan_problem);
}

TEST_CASE("reduce_by_offsets: floats round within the bound and reproducibly",
          "[segmented_reduce][floats]") {
  check_rounding("reduce_by_offsets", segmented_reduce_problem);
}

TEST_CASE("recurrence: floats round within the bound and reproducibly", "[recurrence][floats]") {
  for_all(float_sums("recurrence"), [](trial& trial) {
    // Factors of both signs, around 1. Or tiny ones and large ones, so that x underflows and grows.
    const auto [width, length] = choose_row_shape(trial);
    const auto random = trial.random_sequence();
    const bool swings = trial.choose("factors far from 1");
    numbers a(length);
    for (std::size_t i = 0; i < length; ++i) {
      a[i] = (random(i) % 2 == 0 ? 1 : -1) * (0.9L + static_cast<number>(random(i) % 1901) / 1e4L);
      if (swings && i % 8 < 6) a[i] = std::ldexp(a[i], i % 8 < 3 ? -60 : 20);
    }
    const items factors = trial.note("a", trial.as_items(a));
    const items terms = rounding_input(trial, "b", length);
    const auto in_tier = [&, width](const runner& who) {
      return recurrence(who, width, factors, terms);
    };
    const auto [exact, tolerance] = wide_recurrence(trial, width, factors, terms);
    RC_ASSERT(near(in_tier(trial.tested()), exact, tolerance));
    if (trial.who().must_meet(demand::reproducible_floats))
      assert_same_bits(trial, {in_tier, {}}, 2);
  });
}

TEST_CASE("reduce_by_key: floats round within the bound and reproducibly",
          "[reduce_by_key][floats]") {
  check_rounding("reduce_by_key", reduce_by_key_problem);
}

TEST_CASE("fixup: floats round within the bound and reproducibly", "[fixup][floats]") {
  check_rounding("fixup", fixup_problem);
}

TEST_CASE("spmv: floats round within the bound and reproducibly", "[spmv][floats]") {
  check_rounding("spmv", spmv_problem);
}

TEST_CASE("scan: floats have the same bits in 100 runs", "[scan][floats]") {
  check_many_runs(float_sums("scan").over({f32_sum::name}), scan_problem, 100);
}

TEST_CASE("reduce_by_key: doubles have the same bits in 20 runs", "[reduce_by_key][floats]") {
  check_many_runs(float_sums("reduce_by_key"), reduce_by_key_problem, 20);
}

TEST_CASE("scan: 100 tiles of floats have the bits that an H100 gives",
          "[scan][floats][compute_90]") {
  // A new tuning or order of summation changes this. Take the new value from an H100, never from
  // the emulator: that the two agree is what this test shows.
  constexpr std::uint64_t recorded_hash = 0x08a31b8c0ac2c181;
  if (compute_major() != 9) SKIP("other architectures have other tiles");
  const auto one_case = [](const subject&) { return std::vector<test_case>(1); };
  std::uint64_t hash = 0;
  for_each(float_sums("scan").over({f32_sum::name}).in({method::optimized}), one_case,
           [&](trial& trial) {
             const std::size_t length = 100 * tile_size(trial.tiling_used());
             const auto random = [](std::size_t i) { return random_at(0, i); };
             const items out =
                 scan(trial.tested(), mixed_magnitudes(trial.types().in, length, random));
             for (const std::byte byte : out.bytes())
               hash = random_at(hash, std::to_integer<int>(byte));
           });
  CHECK(hash == recorded_hash);
}

}  // namespace
}  // namespace scanlab::testing
