// The keys, places and ranges that the sorts take, beyond the arrays of the property suite.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <bit>
#include <catch2/catch_template_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "naive/group.cuh"
#include "naive/top_k.cuh"
#include "optimized/group.cuh"
#include "optimized/top_k.cuh"
#include "reference_cpu/group.hpp"
#include "reference_cpu/top_k.hpp"

namespace scanlab {
namespace {

using ints = std::vector<int>;

TEMPLATE_TEST_CASE("every short float is ranked as its float is", "[sort]", __half, __nv_bfloat16) {
  std::vector<TestType> all(1 << 16);
  for (std::size_t bits = 0; bits < all.size(); ++bits)
    all[bits] = std::bit_cast<TestType>(static_cast<std::uint16_t>(bits));
  const auto as_float = [](TestType key) { return ascending{}(static_cast<float>(key)); };
  std::ranges::sort(all, {}, as_float);
  const auto disagree = [&](TestType left, TestType right) {
    return (ascending{}(left) <=> ascending{}(right)) != (as_float(left) <=> as_float(right));
  };
  CHECK(std::ranges::adjacent_find(all, disagree) == all.end());
}

TEST_CASE("kernels rank halves and bools", "[sort]") {
  const device_array halves(std::vector<__half>{1.0F, -NAN, INFINITY, -0.0F, NAN, 0.0F, -2.0F});
  device_array<__half> best(halves.size());
  device_array<std::int8_t> places(halves.size());
  top_k(optimized, halves, 9, best, places);
  CHECK(places.to_host() == std::vector<std::int8_t>{1, 4, 2, 0, 3, 5, 6});

  for (const optimized_policy policy : {optimized, optimized.with(tiling{2, 1})}) {
    device_array flags(std::vector<bool>{false, true, false, true, true});
    sort_keys(policy, flags, flags, descending{});
    CHECK(flags.to_host() == std::vector<bool>{true, true, true, false, false});
  }
}

TEST_CASE("places must hold the last place of a row", "[sort]") {
  ints items(258);
  std::iota(items.begin(), items.end(), 0);
  const auto first = [&](std::size_t count) { return host_range(items.data(), count); };
  ints best(2);
  std::vector<std::int8_t> places(2);
  CHECK_THROWS_AS(top_k(cpu, first(129), 1, best, places), argument_error);
  CHECK_THROWS_AS(top_k(cpu, by_rows(129), items, 1, best, places), argument_error);
  top_k(cpu, by_rows(128), first(256), 1, best, places);
  CHECK(places == std::vector<std::int8_t>{127, 127});
}

/// Keys that are in no array. Both of their bytes vary, and many tie.
struct scramble {
  __host__ __device__ std::uint16_t operator()(int i) const { return i * 37 % 23 * 1001; }
};

constexpr std::size_t length = 600;

template <class Policy, class Iterator>
auto range_in(const Policy& /*policy*/, Iterator start) {
  if constexpr (Policy::where == memory::host) {
    return host_range(start, length);
  } else {
    return device_range(start, length);
  }
}

/// Runs `call(policy, keys, numbers, discarded, out)` on the CPU and on the GPU, where only `out`
/// is an array.
template <class Policy, class Call>
void check_on_iterators(const Policy& policy, Call call) {
  const auto run = [&](const auto& tier, auto& out) {
    const thrust::counting_iterator<int> numbers(0);
    call(tier, range_in(tier, thrust::make_transform_iterator(numbers, scramble{})),
         range_in(tier, numbers), range_in(tier, thrust::make_discard_iterator()), reversed(out));
  };
  ints expected(length);
  device_array actual(expected);
  run(cpu, expected);
  run(policy, actual);
  CHECK(expected != ints(length));
  CHECK(actual.to_host() == expected);
}

template <class Policy>
void check_sorting_family(const Policy& policy) {
  check_on_iterators(policy, [](auto tier, auto keys, auto numbers, auto discarded, auto out) {
    sort_pairs(tier, keys, numbers, discarded, out);
  });
  check_on_iterators(policy, [](auto tier, auto keys, auto /*numbers*/, auto discarded, auto out) {
    top_k(tier, keys, 7, discarded, out);
  });
  for (const std::size_t width : {20, 200, 600}) {
    check_on_iterators(policy, [&](auto tier, auto keys, auto numbers, auto discarded, auto out) {
      sort_pairs(tier, by_rows(width), keys, numbers, discarded, out);
    });
    check_on_iterators(policy,
                       [&](auto tier, auto keys, auto /*numbers*/, auto discarded, auto out) {
                         top_k(tier, by_rows(width), keys, 7, discarded, out);
                       });
  }
}

TEST_CASE("the sorts take iterators and reversed ranges", "[sort]") {
  check_sorting_family(naive);
  check_sorting_family(optimized);
  check_sorting_family(optimized.with(tiling{32, 3}));
}

TEST_CASE("a sort of an iterator borrows no copy of it", "[sort]") {
  constexpr std::size_t count = 1 << 15;
  const thrust::counting_iterator<int> numbers(0);
  const auto keys = device_range(thrust::make_transform_iterator(numbers, scramble{}), count);
  device_array<int> places(count);
  scratch_pool pool;
  sort_pairs(optimized.with(pool), keys, device_range(numbers, count),
             device_range(thrust::make_discard_iterator(), count), reversed(places));
  CHECK(places.to_host().back() == 0);
  CHECK(pool.bytes() < count * (sizeof(std::uint16_t) + sizeof(int)) * 5 / 4);
}

struct as_int {
  __host__ __device__ int operator()(std::uint16_t key) const { return key; }
};

TEST_CASE("values that are made from the keys survive the naive sort of rows in place", "[sort]") {
  device_array keys(std::vector<std::uint16_t>{300, 2, 1, 9, 700, 8});
  device_array<int> values(keys.size());
  const auto made = thrust::make_transform_iterator(keys.data(), as_int{});
  sort_pairs(naive, by_rows(3), keys, device_range(made, keys.size()), keys, values);
  CHECK(values.to_host() == ints{1, 2, 300, 8, 9, 700});
}

TEST_CASE("group_pairs takes iterators, but for its sorted keys", "[sort]") {
  const auto check = [](const auto& policy) {
    const thrust::counting_iterator<int> numbers(0);
    device_array<std::uint16_t> sorted(length);
    device_array<int> sizes(23);
    device_array<std::size_t> count(1);
    group_pairs(policy, device_range(thrust::make_transform_iterator(numbers, scramble{}), length),
                device_range(numbers, length), sorted,
                device_range(thrust::make_discard_iterator(), length), reversed(sizes), count);
    ints expected(23, 26);
    expected[22] = expected[22 - 37 % 23] = 27;  // The keys of the first two numbers.
    CHECK(sizes.to_host() == expected);
  };
  check(naive);
  check(optimized);
}

}  // namespace
}  // namespace scanlab
