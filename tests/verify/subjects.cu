// A user's tests. The hidden ones must fail, and report_test.cpp reads what they then print.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "tests/verify/everyday_kernels.cuh"
#include "tests/verify/kernels.cuh"
#include "verify/testing/verify.hpp"

namespace scanlab::verify_tests {
namespace {

using namespace testing;

constexpr options short_inputs{.tile = tile, .max_length = 300, .random_cases = 12};
constexpr options one_block{.tile = tile, .max_length = tile};

auto scan_with(mistake made) {
  return [made](auto* in, auto* out, int n, auto op) {
    scan_kernel<<<1, tile>>>(in, out, n, op, made);
  };
}

/// With the fixed cases alone, as random ones have so many tiles only if those are small.
void verify_lookback_with(mistake made) {
  constexpr int items = 2;
  const auto scan = [made](const unsigned* in, unsigned* out, int n) {
    const int tiles = n / items + 1;
    device_array<std::uint64_t> statuses{std::vector<std::uint64_t>(tiles)};
    lookback_kernel<<<tiles, 1>>>(in, out, n, items, statuses.data(), made);
    return cudaDeviceSynchronize();
  };
  verify_inclusive_scan(scan, over<unsigned>(), {.tile = items, .random_cases = 0});
}

auto sort_with(mistake made) {
  return [made](const int* keys, const int* values, int* out_keys, int* out_values, int n) {
    sort_kernel<<<1, tile>>>(keys, values, out_keys, out_values, n, made);
  };
}

auto sort_keys_with(mistake made) {
  return [made](const int* in, int* out, int n) { sort_with(made)(in, nullptr, out, nullptr, n); };
}

auto compact_with(mistake made) {
  return [made](const int* in, int* kept, int n) {
    return result_of<int>([&](int* count) { compact_kernel<<<1, 1>>>(in, kept, count, n, made); });
  };
}

auto reduce_by_key_with(mistake made) {
  return [made](const int* keys, const unsigned* values, int* out_keys, unsigned* totals, int n) {
    return result_of<int>(
        [&](int* count) { runs_kernel<<<1, 1>>>(keys, values, out_keys, totals, count, n, made); });
  };
}

auto run_length_with(mistake made) {
  return [made](const int* in, int* values, unsigned* lengths, int n) {
    return reduce_by_key_with(made)(in, nullptr, values, lengths, n);
  };
}

auto segmented_scan(bool exclusive) {
  return [exclusive]<class T>(const bool* flags, const T* in, T* out, int n, auto op, T start) {
    fold_kernel<T><<<1, 1>>>(flags, in, out, nullptr, n, op, start, exclusive);
  };
}

const auto exclusive_scan_from = [](auto* in, auto* out, int n, auto op, auto start) {
  segmented_scan(true)(nullptr, in, out, n, op, start);
};

const auto reduce_from = []<class T>(const T* in, int n, auto op, T start) {
  return result_of<T>([&](T* total) {
    fold_kernel<T><<<1, 1>>>(nullptr, in, nullptr, total, n, op, start, false);
  });
};

TEST_CASE("right scans pass") {
  verify_inclusive_scan(scan_with(mistake::none), over<int>(), short_inputs);
  verify_inclusive_scan(scan_with(mistake::none), hard_operators, short_inputs);
  verify_lookback_with(mistake::none);
  verify_exclusive_scan(exclusive_scan_from, hard_operators, short_inputs);
  verify_exclusive_scan(exclusive_scan_from, over<int>(maximum{}),
                        {.max_length = 9, .in_place = true, .initial_value = true});
  verify_inclusive_segmented_scan<bool>(segmented_scan(false), over<int>(maximum{}), short_inputs);
  verify_exclusive_segmented_scan<bool>(segmented_scan(true), over<int>(maximum{}), short_inputs);
}

TEST_CASE("the other right functions pass") {
  verify_reduce(reduce_from, over<int>(maximum{}), short_inputs);
  verify_reduce_by_key(reduce_by_key_with(mistake::none), over<unsigned>(), short_inputs);
  verify_run_length_encode<unsigned>(run_length_with(mistake::none), over<int>(), short_inputs);
  verify_compact(compact_with(mistake::none), over<int>(), short_inputs);
  verify_sort_keys(sort_keys_with(mistake::none), over<int>(), one_block);
  verify_sort_pairs(sort_with(mistake::none), over<int>(), one_block);
}

TEST_CASE("what follows the count may be unset") {
  const auto through_scratch = [](const int* in, int* kept, int n) {
    device_array<int> scratch(n);
    const int count = compact_with(mistake::none)(in, scratch.data(), n);
    cudaMemcpy(kept, scratch.data(), n * sizeof(int), cudaMemcpyDeviceToDevice);
    return count;
  };
  verify_compact(through_scratch, over<int>(), {.max_length = 9, .in_place = true});
}

TEST_CASE("one run spans more tiles than a warp can look back at") {
  int longest = 0;
  const auto encode = [&](const int* in, int* values, unsigned* lengths, int n) {
    const int count = run_length_with(mistake::none)(in, values, lengths, n);
    if (count == 1) longest = std::max(longest, n);
    return count;
  };
  verify_run_length_encode<unsigned>(encode, over<int>(), {.tile = 2, .random_cases = 0});
  CHECK(longest > 33 * 2);
}

TEST_CASE("a mistake that does no harm to a sum passes as one") {
  verify_inclusive_scan(scan_with(mistake::swapped_operands), over<int>(), short_inputs);
  verify_inclusive_scan(scan_with(mistake::zero_padding), over<int>(), short_inputs);
}

std::set<int> lengths_given(const options& limits) {
  std::set<int> lengths;
  const auto scan = [&](int* in, int* out, int n) {
    lengths.insert(n);
    scan_with(mistake::none)(in, out, n, plus{});
  };
  verify_inclusive_scan(scan, over<int>(), limits);
  return lengths;
}

TEST_CASE("a function gets only the lengths that it accepts, and both ends of them") {
  CHECK(lengths_given({.tile = 16, .min_length = 3, .max_length = 100, .powers_of_two = true}) ==
        std::set{4, 8, 16, 32, 64});
  CHECK(lengths_given({.tile = 16, .min_length = 1, .max_length = 70, .multiple_of = 20}) ==
        std::set{20, 40, 60});
  CHECK(lengths_given({.min_length = 7, .max_length = 7}) == std::set{7});
  const std::set<int> lengths = lengths_given({.tile = 40, .random_cases = 0});
  for (const int edge : {0, 1, 39, 40, 41, 81, 33 * 40 + 1, 41 * 40 + 1})
    CHECK(lengths.contains(edge));
}

TEST_CASE("arrays are aligned to 16 bytes unless the function takes others") {
  for (const bool unaligned : {false, true}) {
    bool met_one = false;
    const auto scan = [&](int* in, int* out, int n) {
      met_one |= reinterpret_cast<std::uintptr_t>(in) % 16 != 0;
      scan_with(mistake::none)(in, out, n, plus{});
    };
    verify_inclusive_scan(scan, over<int>(), {.max_length = 4, .unaligned = unaligned});
    CHECK(met_one == unaligned);
  }
}

TEST_CASE("options that no call could meet are refused") {
  using Catch::Matchers::ContainsSubstring;
  CHECK_THROWS_WITH(lengths_given({.tile = 0}), ContainsSubstring("tile must be from 1"));
  CHECK_THROWS_WITH(lengths_given({.min_length = 5, .max_length = 7, .powers_of_two = true}),
                    ContainsSubstring("no length"));
  CHECK_THROWS_WITH(lengths_given({.multiple_of = 3, .powers_of_two = true}),
                    ContainsSubstring("no length"));
  CHECK_THROWS_WITH(lengths_given({.initial_value = true}),
                    ContainsSubstring("must take the operator"));
  const auto unnamed = [](int left, int right) { return left | right; };
  CHECK_THROWS_WITH(verify_exclusive_scan([](int*, int*, int) {}, over<int>(unnamed)),
                    ContainsSubstring("names no identity"));
}

// Floats.

template <class Sum, class In = float, class Out = In>
auto chain_with(slip made = {}) {
  return [made](const In* in, Out* out, int n) { chain_kernel<Sum><<<1, 1>>>(in, out, n, made); };
}

const auto tree_scan = [](auto* in, auto* out, int n, auto op) {
  tree_kernel<<<1, 1>>>(in, out, n, op);
};

const auto thousandths = over<float>(plus{}, [](std::uint64_t bits) { return bits % 1000 / 1e3F; });

const auto average_steps = over<average_step>(then_step{}, [](std::uint64_t bits) {
  return average_step{bits % 128 == 127, 0.9F, static_cast<double>(bits % 8)};
});

TEST_CASE("float scans of three shapes pass with the default tolerance") {
  for (const auto& floats : {over<float>(plus{}), thousandths}) {
    verify_inclusive_scan(chain_with<float>(), floats, {.tile = tile});
    verify_inclusive_scan(scan_with(mistake::none), floats, short_inputs);
    verify_inclusive_scan(tree_scan, floats, {.tile = tile});
  }
}

TEST_CASE("a struct of floats is compared by its members") {
  verify_inclusive_scan(tree_scan, average_steps, {.tile = tile, .random_cases = 12});
}

TEST_CASE("floats that round are folded by segments, and to a total") {
  verify_exclusive_segmented_scan<bool>(segmented_scan(true), over<float>(plus{}), short_inputs);
  verify_reduce(reduce_from, thousandths,
                {.tile = tile, .max_length = 300, .initial_value = true, .random_cases = 12});
}

TEST_CASE("half and bfloat16 are added in float, and an output may be wider") {
  verify_inclusive_scan(chain_with<float, __half>(), over<__half>(), short_inputs);
  verify_inclusive_scan<float>(chain_with<float, __nv_bfloat16, float>(), over<__nv_bfloat16>(),
                               short_inputs);
  verify_inclusive_scan<int>(chain_with<int, std::int8_t, int>(), over<std::int8_t>(),
                             short_inputs);
}

TEST_CASE("a tolerance that is given replaces the default") {
  verify_inclusive_scan(chain_with<__half>(), over<float>(plus{}),
                        {.max_length = 40, .tolerance = {.relative = 0.02}});
}

// Sorts and top-k.

auto top_k_with(top_k_habits habits) {
  return [habits](const int* in, int* best, int* places, int n, int k) {
    top_k_kernel<<<1, tile>>>(in, best, places, n, k, habits);
  };
}

TEST_CASE("ties may come in any order if the options say so") {
  verify_sort_pairs(sort_with(mistake::unstable), over<int>(), {.max_length = 40, .stable = false});
  verify_top_k(top_k_with({}), over<int>(), {.max_length = 40});
  verify_top_k(top_k_with({.worst_first = true}), over<int>(), {.max_length = 9, .sorted = false});
  verify_top_k(top_k_with({.later_ties_win = true, .worst_first = true}), over<int>(),
               {.max_length = 40, .stable = false, .sorted = false});
}

TEST_CASE("a top-k gets only the k that it accepts") {
  std::set<int> given;
  const auto keys_only = [&](const int* in, int* best, int n, int k) {
    given.insert(k);
    REQUIRE(k <= n);
    top_k_with({})(in, best, nullptr, n, k);
  };
  verify_top_k<void>(keys_only, over<int>(), {.max_length = 9, .min_k = 2, .max_k = 4});
  CHECK(given == std::set{2, 3, 4});
}

// Calls in the manner of CUB.

/// The total is the end of a scan, which needs scratch for every item.
auto reduce_with_scratch(int items_too_few) {
  return [=](void* scratch, std::size_t& bytes, const float* in, float* total, int n) {
    if (scratch == nullptr) {
      bytes = (n - items_too_few) * sizeof(float);
      return cudaSuccess;
    }
    auto* sums = static_cast<float*>(scratch);
    tree_scan(in, sums, n, plus{});
    return cudaMemcpy(total, sums + n - 1, sizeof(float), cudaMemcpyDeviceToDevice);
  };
}

TEST_CASE("a function may ask for scratch, and leave its result on the device") {
  verify_reduce(reduce_with_scratch(0), over<float>(plus{}), {.min_length = 1, .max_length = 300});
  const auto compact = [](const int* in, int* kept, int* count, int n) {
    compact_kernel<<<1, 1>>>(in, kept, count, n, mistake::none);
  };
  verify_compact(compact, over<int>(), short_inputs);
}

// References of the user's own.

/// Returns the shapes that the function got.
std::set<std::pair<int, int>> verify_softmax(int summed, const options& limits) {
  std::set<std::pair<int, int>> shapes;
  const auto softmax = [&](const float* x, float* y, int rows, int width) {
    shapes.emplace(rows, width);
    softmax_kernel<<<rows / tile + 1, tile>>>(x, y, rows, width, summed);
  };
  const auto reference = [](const float* x, float* y, int rows, int width) {
    for (int row = 0; row < rows; ++row, x += width, y += width) {
      float total = 0;
      for (int i = 0; i < width; ++i) total += std::exp(x[i]);
      for (int i = 0; i < width; ++i) y[i] = std::exp(x[i]) / total;
    }
  };
  verify_function(softmax, reference,
                  arguments(arg::in<float>("x"), arg::out<float>("y"), arg::rows, arg::width),
                  limits);
  return shapes;
}

template <class Product>
void verify_saxpy() {
  verify_function(
      [](int n, float a, const float* x, float* y) {
        saxpy_kernel<Product><<<1, tile>>>(n, a, x, y);
      },
      [](int n, float a, const float* x, float* y) {
        for (int i = 0; i < n; ++i) y[i] += a * x[i];
      },
      arguments(arg::length, arg::value<float>("a"), arg::in<float>("x"), arg::in_out<float>("y")),
      short_inputs);
}

void verify_segment_sums(bool skips_empty) {
  verify_function(
      [=](const int* offsets, const int* in, int* sums, int segments) {
        segment_sums_kernel<<<1, 1>>>(offsets, in, sums, segments, skips_empty);
      },
      [](const int* offsets, const int* in, int* sums, int segments) {
        for (int s = 0; s < segments; ++s)
          sums[s] = std::accumulate(in + offsets[s], in + offsets[s + 1], 0, plus{});
      },
      arguments(arg::offsets(), arg::in<int>("in"), arg::out<int>("sums", arg::segments),
                arg::segments),
      short_inputs);
}

TEST_CASE("any function can be held to a reference of the user's own") {
  verify_saxpy<float>();
  verify_segment_sums(false);
  const auto shapes = verify_softmax(INT_MAX, {.tile = tile, .random_cases = 12});
  for (const auto& edge : {std::pair{0, 1}, {tile + 1, 7}, {3, tile + 1}, {2, 33 * tile + 1}})
    CHECK(shapes.contains(edge));
  verify_function(
      [](const float* in, int n) { return reduce_from(in, n, plus{}, 0.0F); },
      [](const float* in, int n) { return static_cast<float>(std::accumulate(in, in + n, 0.0)); },
      arguments(arg::in<float>("in", arg::length * 2 - 1), arg::length * 2 - 1), short_inputs);
}

TEST_CASE("a matrix has only the shapes that the function accepts") {
  const options limits{
      .min_length = 9, .max_length = 24, .multiple_of = 4, .min_width = 5, .max_width = 15};
  CHECK(verify_softmax(INT_MAX, limits) ==
        std::set<std::pair<int, int>>{{2, 8}, {3, 8}, {1, 12}, {2, 12}});
}

TEST_CASE("options that do not suit the function are refused") {
  using Catch::Matchers::ContainsSubstring;
  CHECK_THROWS_WITH(lengths_given({.stable = false}), ContainsSubstring("only sorts and top-k"));
  CHECK_THROWS_WITH(lengths_given({.sorted = false}), ContainsSubstring("only top-k"));
  CHECK_THROWS_WITH(lengths_given({.tolerance = {.absolute = NAN}}),
                    ContainsSubstring("must be finite"));
  CHECK_THROWS_WITH(verify_softmax(1, {.in_place = true}), ContainsSubstring("arg::in_out"));
  CHECK_THROWS_WITH(
      verify_softmax(1, {.min_length = 7, .max_length = 7, .min_width = 2, .max_width = 6}),
      ContainsSubstring("no width"));
  CHECK_THROWS_WITH(verify_top_k(top_k_with({}), over<int>(), {.max_length = 3, .min_k = 4}),
                    ContainsSubstring("min_k"));
  const auto nothing = [](average_step*) {};
  CHECK_THROWS_WITH(verify_function(nothing, nothing, arguments(arg::in<average_step>("steps"))),
                    ContainsSubstring("how the items of steps are made"));
}

// The wrong ones.

template <class Sum = float>
void verify_chain_with(slip made, const options& limits = short_inputs) {
  verify_inclusive_scan(chain_with<Sum>(made), thousandths, limits);
}

void verify_sum_with(mistake made) {
  verify_inclusive_scan(scan_with(made), over<int>(), short_inputs);
}

void verify_generic_with(mistake made) {
  verify_inclusive_scan(scan_with(made), hard_operators, short_inputs);
}

// clang-format off
TEST_CASE("tile edge", "[.]")        { verify_sum_with(mistake::tile_edge); }
TEST_CASE("lost carry", "[.]")       { verify_sum_with(mistake::lost_carry); }
TEST_CASE("missing barrier", "[.]")  { verify_sum_with(mistake::missing_barrier); }
TEST_CASE("write past end", "[.]")   { verify_sum_with(mistake::write_past_end); }
TEST_CASE("read past end", "[.]")    { verify_sum_with(mistake::read_past_end); }
TEST_CASE("unwritten last", "[.]")   { verify_sum_with(mistake::unwritten_last); }
TEST_CASE("changed input", "[.]")    { verify_sum_with(mistake::changed_input); }
TEST_CASE("swapped operands", "[.]") { verify_generic_with(mistake::swapped_operands); }
TEST_CASE("zero padding", "[.]")     { verify_generic_with(mistake::zero_padding); }
TEST_CASE("one window", "[.]")       { verify_lookback_with(mistake::one_window); }
TEST_CASE("wrong count", "[.]")      { verify_compact(compact_with(mistake::wrong_count), over<int>()); }
TEST_CASE("unstable", "[.]")         { verify_sort_pairs(sort_with(mistake::unstable), over<int>(), one_block); }
TEST_CASE("unsigned order", "[.]")   { verify_sort_keys(sort_keys_with(mistake::unsigned_order), over<int>(), one_block); }
TEST_CASE("dropped item", "[.]")     { verify_chain_with({.dropped = 100}); }
TEST_CASE("dropped late", "[.]")     { verify_chain_with({.dropped = 20000}, {.min_length = 20001, .max_length = 20001, .random_cases = 0}); }
TEST_CASE("not a number", "[.]")     { verify_chain_with({.not_a_number = 2}, {.tolerance = {.absolute = 1e300}}); }
TEST_CASE("unwritten float", "[.]")  { verify_chain_with({.unwritten = 0}, {.tolerance = {.absolute = 1e300}}); }
TEST_CASE("no tolerance", "[.]")     { verify_chain_with({}, {.tolerance = {.relative = 0}}); }
TEST_CASE("floats in half", "[.]")   { verify_inclusive_scan(chain_with<__half>(), over<float>(plus{})); }
TEST_CASE("halves in half", "[.]")   { verify_inclusive_scan(chain_with<__half, __half>(), over<__half>()); }
TEST_CASE("narrow sum", "[.]")       { verify_inclusive_scan<int>(chain_with<std::int8_t, std::int8_t, int>(), over<std::int8_t>()); }
TEST_CASE("wrong average", "[.]")    { verify_inclusive_scan(scan_with(mistake::tile_edge), average_steps, short_inputs); }
TEST_CASE("top-k ties", "[.]")       { verify_top_k(top_k_with({.later_ties_win = true}), over<int>(), one_block); }
TEST_CASE("top-k order", "[.]")      { verify_top_k(top_k_with({.worst_first = true}), over<int>(), {.max_length = tile, .stable = false}); }
TEST_CASE("place twice", "[.]")      { verify_top_k(top_k_with({.first_place_of_a_tie = true}), over<int>(), {.max_length = tile, .stable = false}); }
TEST_CASE("little scratch", "[.]")   { verify_reduce(reduce_with_scratch(1), over<float>(plus{}), {.min_length = 2}); }
TEST_CASE("short softmax", "[.]")    { verify_softmax(tile, short_inputs); }
TEST_CASE("saxpy in half", "[.]")    { verify_saxpy<__half>(); }
TEST_CASE("empty segment", "[.]")    { verify_segment_sums(true); }
// clang-format on

/// Both functions add to the output, which neither has cleared unless it is told to.
void verify_added_output(bool reference_clears) {
  verify_function(
      [](const float* x, float* y, int n) { saxpy_kernel<float><<<1, tile>>>(n, 1, x, y); },
      [=](const float* x, float* y, int n) {
        for (int i = 0; i < n; ++i) y[i] = x[i] + (reference_clears ? 0 : y[i]);
      },
      arguments(arg::in<float>("x"), arg::out<float>("y"), arg::length), short_inputs);
}

TEST_CASE("uncleared output", "[.]") { verify_added_output(true); }
TEST_CASE("uncleared reference", "[.]") { verify_added_output(false); }

TEST_CASE("split run", "[.]") {
  verify_run_length_encode<unsigned>(run_length_with(mistake::tile_edge), over<int>(),
                                     short_inputs);
}

TEST_CASE("zero for an identity", "[.]") {
  const auto reduce = [](const int* in, int n) { return reduce_from(in, n, maximum{}, 0); };
  verify_reduce(reduce, over<int>(maximum{}), {.min_length = 1});
}

TEST_CASE("empty grid", "[.]") {
  const auto scan = [](int* in, int* out, int n) {
    scan_kernel<<<(n + tile - 1) / tile, tile>>>(in, out, n, plus{}, mistake::none);
  };
  verify_inclusive_scan(scan, over<int>(), one_block);
}

TEST_CASE("lost carry, in [powers of two]", "[.][powers]") {
  verify_inclusive_scan(scan_with(mistake::lost_carry), over<int>(), {.powers_of_two = true});
}

}  // namespace
}  // namespace scanlab::verify_tests
