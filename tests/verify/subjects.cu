// A user's tests. The hidden ones must fail, and report_test.cpp reads what they then print.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>
#include <vector>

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
// clang-format on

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
