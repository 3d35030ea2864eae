// Inputs past 2^32 items, where an index of 32 bits would wrap. They need a real GPU. The same
// laws also run on a short input, so that a run without one still shows that they work.
#include <catch2/catch_test_macros.hpp>
#include <cstdint>

#include "core/device_array.hpp"
#include "tests/properties/instances/huge.hpp"
#include "tests/properties/kit/instance.hpp"
#include "tests/properties/kit/subject.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

using bytes = device_array<std::int8_t>;

/// Whole runs, so many that even what a compaction keeps is past the power of two.
constexpr std::size_t past(int power) { return ((std::size_t{1} << power) / 990) * run_size; }

template <class T = std::int8_t>
device_array<T> made_by(formula values, std::size_t length) {
  device_array<T> array(length);
  fill(array.view(), values);
  return array;
}

template <class T>
untyped_span all_of(device_array<T>& array) {
  return {array.data(), array.size()};
}

template <class Algebra>
void run(method which, std::string_view algorithm, const std::vector<untyped_span>& arrays,
         std::size_t width = 0) {
  const instance* target = find_instance({algorithm, which, &algebra_named(Algebra::name)});
  REQUIRE(target != nullptr);
  scratch_pool pool;
  target->run({.pool = &pool}, {.arrays = arrays, .width = width});
  optimized.with(pool).check();
}

template <class T>
void require_formula(device_span<T> array, formula values) {
  REQUIRE(first_difference<T>(array, values) == array.size());
}

void scan_is_right(method which, std::size_t length) {
  bytes array = made_by(formula::steps, length);
  run<i8_sum>(which, "scan", {all_of(array), all_of(array)});
  require_formula(array.view(), formula::sums);
}

void reduce_is_right(method which, std::size_t length) {
  bytes in = made_by(formula::steps, length);
  device_array<std::int32_t> total(1);
  run<i8_into_i32>(which, "reduce", {all_of(in), all_of(total)});

  // The formulas know the sum modulo 256.
  std::int8_t last_sum = 0;
  fill(in.view(), formula::sums);
  check_cuda(cudaMemcpy(&last_sum, in.data() + length - 1, 1, cudaMemcpyDeviceToHost), "copying");
  REQUIRE(static_cast<std::int8_t>(total.to_host()[0]) == last_sum);
}

void segmented_scan_is_right(method which, std::size_t length) {
  bytes keys = made_by(formula::keys, length);
  bytes array = made_by(formula::steps, length);
  run<i8_sum>(which, "scan_by_keys", {all_of(keys), all_of(array), all_of(array)});
  require_formula(array.view(), formula::sums_within_runs);
}

void column_scan_is_right(method which, std::size_t length) {
  const auto by_columns = [&](std::string_view algorithm, std::string_view algebra,
                              const std::vector<untyped_span>& arrays) {
    scratch_pool pool;
    find_instance({algorithm, which, &algebra_named(algebra)})
        ->run({.pool = &pool}, {.arrays = arrays, .width = run_size});
    optimized.with(pool).check();
  };
  bytes array = made_by(formula::column_steps, length);
  device_array<std::int32_t> totals(run_size);
  by_columns("reduce_by_columns", i8_into_i32::name, {all_of(array), all_of(totals)});
  by_columns("scan_by_columns", i8_sum::name, {all_of(array), all_of(array)});
  require_formula(array.view(), formula::sums);

  // The totals are the scan's last row, modulo 256.
  std::vector<std::int8_t> last_row(run_size);
  check_cuda(cudaMemcpy(last_row.data(), array.data() + length - run_size, run_size,
                        cudaMemcpyDeviceToHost),
             "copying");
  const std::vector<std::int32_t> wide = totals.to_host();
  REQUIRE(std::vector<std::int8_t>(wide.begin(), wide.end()) == last_row);
}

/// Each run is a row, or a segment.
void rows_are_right(method which, std::size_t length) {
  const std::size_t rows = length / run_size;
  bytes array = made_by(formula::steps, length);
  bytes totals(rows);
  run<i8_sum>(which, "reduce_by_rows", {all_of(array), all_of(totals)}, run_size);
  require_formula(totals.view(), formula::run_sums);
  run<i8_sum>(which, "scan_by_rows", {all_of(array), all_of(array)}, run_size);
  require_formula(array.view(), formula::sums_within_runs);
}

void offsets_are_right(method which, std::size_t length) {
  const std::size_t segments = length / run_size;
  auto offsets = made_by<std::int64_t>(formula::run_starts, segments + 1);
  bytes array = made_by(formula::steps, length);
  bytes totals(segments);
  run<i8_by_i64>(which, "reduce_by_offsets", {all_of(offsets), all_of(array), all_of(totals)});
  require_formula(totals.view(), formula::run_sums);
  run<i8_by_i64>(which, "scan_by_offsets", {all_of(offsets), all_of(array), all_of(array)});
  require_formula(array.view(), formula::sums_within_runs);
}

void recurrence_is_right(method which, std::size_t length) {
  bytes a = made_by(formula::ones, length);
  bytes b = made_by(formula::steps, length);
  run<i8_sum>(which, "recurrence", {all_of(a), all_of(b), all_of(b)}, length);
  require_formula(b.view(), formula::sums);
}

void compaction_is_right(method which, std::size_t length) {
  const std::size_t kept = length - length / run_size;
  bytes array = made_by(formula::mostly_odd, length);
  device_array<std::size_t> count(1);
  run<i8_sum>(which, "compact", {all_of(array), all_of(array), all_of(count)});
  REQUIRE(count.to_host()[0] == kept);
  require_formula(array.view().first(kept), formula::only_odd);
}

void run_length_is_right(method which, std::size_t length) {
  const std::size_t runs = length / run_size;
  bytes in = made_by(formula::keys, length);
  bytes values(runs);
  device_array<std::int32_t> lengths(runs);
  device_array<std::size_t> count(1);
  run<i8_into_i32>(which, "run_length",
                   {all_of(in), all_of(values), all_of(lengths), all_of(count)});
  REQUIRE(count.to_host()[0] == runs);
  require_formula(values.view(), formula::run_keys);
  const bool all_are_whole = lengths.to_host() == std::vector<std::int32_t>(runs, run_size);
  REQUIRE(all_are_whole);
}

void reduce_by_key_is_right(method which, std::size_t length) {
  const std::size_t runs = length / run_size;
  bytes keys = made_by(formula::keys, length);
  bytes values = made_by(formula::steps, length);
  bytes out_keys(runs);
  bytes totals(runs);
  device_array<std::size_t> count(1);
  run<i8_sum>(which, "reduce_by_key",
              {all_of(keys), all_of(values), all_of(out_keys), all_of(totals), all_of(count)});
  REQUIRE(count.to_host()[0] == runs);
  require_formula(out_keys.view(), formula::run_keys);
  require_formula(totals.view(), formula::run_sums);
}

void fixup_is_right(method which, std::size_t length) {
  auto rows = made_by<std::int32_t>(formula::run_numbers, length);
  auto partials = made_by<std::int32_t>(formula::steps, length);
  auto y = made_by<std::int32_t>(formula::zeros, length / run_size);
  run<i32_sum>(which, "fixup", {all_of(rows), all_of(partials), all_of(y)});
  require_formula(y.view(), formula::run_sums);
}

/// Each run is a row of the matrix.
void spmv_is_right(method which, std::size_t length) {
  constexpr std::size_t width = 256;  // More than any key.
  const std::size_t rows = length / run_size;
  auto offsets = made_by<std::int64_t>(formula::run_starts, rows + 1);
  auto columns = made_by<std::int64_t>(formula::keys, length);
  auto values = made_by<double>(formula::steps, length);
  auto x = made_by<double>(formula::ones, width);
  device_array<double> y(rows);
  run<f64_sum>(which, "spmv",
               {all_of(offsets), all_of(columns), all_of(values), all_of(x), all_of(y)});
  require_formula(y.view(), formula::run_sums);
}

using long_law = void (*)(method which, std::size_t length);

void check_huge(long_law law, std::initializer_list<method> tiers, std::size_t length) {
  if (emulator::is_emulated()) SKIP("this many items need a GPU");
  for (const method which : tiers) {
    DYNAMIC_SECTION(traits_of(which).policy) {
      try {
        law(which, length);
      } catch (const out_of_device_memory& error) {
        SKIP(error.what());
      }
    }
  }
}

TEST_CASE("scan: past 2^32 items", "[huge]") {
  check_huge(scan_is_right,
             {method::naive, method::blelloch, method::optimized, method::cub_lookback}, past(32));
}

TEST_CASE("reduce: past 2^32 items", "[huge]") {
  check_huge(reduce_is_right, {method::naive, method::optimized}, past(32));
}

TEST_CASE("scan_by_keys: past 2^32 items", "[huge]") {
  check_huge(segmented_scan_is_right, {method::naive, method::optimized, method::cub_lookback},
             past(32));
}

// The naive tier's scratch for the rest is 17 to 32 bytes an item, which no GPU has room for.

TEST_CASE("scan_by_columns: a matrix past 2^32 items", "[huge]") {
  check_huge(column_scan_is_right, {method::optimized, method::cub_lookback}, past(32));
}

TEST_CASE("scan_by_rows and reduce_by_rows: a matrix past 2^32 items", "[huge]") {
  check_huge(rows_are_right, {method::optimized}, past(32));
}

TEST_CASE("scan_by_offsets and reduce_by_offsets: past 2^32 items", "[huge]") {
  check_huge(offsets_are_right, {method::optimized}, past(32));
}

TEST_CASE("recurrence: one row past 2^32 items", "[huge]") {
  check_huge(recurrence_is_right, {method::optimized}, past(32));
}

TEST_CASE("compact: past 2^32 items", "[huge]") {
  check_huge(compaction_is_right, {method::optimized, method::cub_lookback}, past(32));
}

TEST_CASE("run_length: past 2^32 items", "[huge]") {
  check_huge(run_length_is_right, {method::optimized, method::cub_lookback}, past(32));
}

TEST_CASE("reduce_by_key: past 2^32 items", "[huge]") {
  check_huge(reduce_by_key_is_right, {method::optimized, method::cub_lookback}, past(32));
}

TEST_CASE("reduce_by_key: past 2^31 items", "[huge]") {
  check_huge(reduce_by_key_is_right, {method::naive, method::optimized}, past(31));
}

TEST_CASE("fixup: past 2^32 pairs", "[huge]") {
  check_huge(fixup_is_right, {method::optimized, method::cub_lookback, method::atomics}, past(32));
}

// The matrix takes 70 GB.
TEST_CASE("spmv: past 2^32 entries", "[huge]") {
  check_huge(spmv_is_right, {method::optimized, method::cub_lookback}, past(32));
}

TEST_CASE("the laws of the huge inputs hold for short ones", "[harness]") {
  for (const long_law law :
       {scan_is_right, reduce_is_right, segmented_scan_is_right, compaction_is_right,
        run_length_is_right, reduce_by_key_is_right, fixup_is_right, spmv_is_right, rows_are_right,
        offsets_are_right, recurrence_is_right, column_scan_is_right}) {
    law(method::optimized, 5 * run_size);
  }
  const bytes steps = made_by(formula::steps, run_size);
  CHECK(first_difference(steps.view(), formula::sums) == 1);
}

}  // namespace
}  // namespace scanlab::testing
