// The ranges that CUDA users have, in each tier, and the public parts on CUB's look-back.
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <catch2/catch_template_test_macros.hpp>
#include <cuda/std/array>
#include <cuda/std/span>
#include <span>
#include <vector>

#include "naive/compact.cuh"
#include "naive/reduce.cuh"
#include "naive/run_length.cuh"
#include "optimized/compact.cuh"
#include "optimized/cub_protocol.cuh"
#include "optimized/parts.cuh"
#include "optimized/reduce.cuh"
#include "optimized/reduce_by_key.cuh"
#include "optimized/run_length.cuh"
#include "optimized/scan.cuh"
#include "reference_cpu/scan.hpp"

namespace scanlab {
namespace {

static_assert(output_for<cuda::std::span<int>, optimized_policy>);
static_assert(!input_for<cuda::std::span<int>, cpu_policy>);
static_assert(input_for<cuda::std::array<int, 3>, cpu_policy>);
static_assert(input_for<std::span<cuda::std::array<int, 3>>, cpu_policy>);
static_assert(output_for<thrust::device_vector<int>, naive_policy>);
static_assert(!output_for<const thrust::device_vector<int>, naive_policy>);
static_assert(!input_for<thrust::device_vector<int>, cpu_policy>);
static_assert(!output_for<decltype(device_range(thrust::counting_iterator(0), 1)), naive_policy>);

constexpr int length = 211;  // Several tiles, and a ragged one.
constexpr tiling small{32, 3};

struct third {
  __host__ __device__ int operator()(int i) const { return i / 3; }
};

struct percent {
  __host__ __device__ int operator()(float share) const { return static_cast<int>(share * 100); }
};

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 == 1; }
};

using pair = cuda::std::tuple<int, int>;

/// Adds the first members, and keeps the earlier second one.
struct sum_and_first {
  __host__ __device__ pair operator()(const pair& left, const pair& right) const {
    return {cuda::std::get<0>(left) + cuda::std::get<0>(right), cuda::std::get<1>(left)};
  }
};

template <class Item>
std::vector<int> items_from(int count, Item item) {
  std::vector<int> items;
  items.reserve(count);
  for (int i = 0; i < count; ++i) items.push_back(item(i));
  return items;
}

int triangle(int i) { return i * (i + 1) / 2; }

TEMPLATE_TEST_CASE("a GPU tier takes iterators", "", naive_policy, optimized_policy) {
  const TestType policy = TestType{}.with(small);
  const thrust::counting_iterator zero(0);
  const auto counted = device_range(zero, length);
  const auto thirds = device_range(thrust::make_transform_iterator(zero, third{}), length);
  const auto nowhere = device_range(thrust::make_discard_iterator(), length);
  device_array<int> out(std::vector<int>(length, -1));
  device_array<int> other(std::vector<int>(length, -1));
  device_array<std::size_t> count(1);
  const auto first_of = [](const device_array<int>& array, int size) {
    std::vector<int> items = array.to_host();
    items.resize(size);
    return items;
  };

  SECTION("counted, from the last to the first") {
    inclusive_scan(policy, reversed(counted), out);
    CHECK(out.to_host() == items_from(length, [](int i) {
            return triangle(length - 1) - triangle(length - 2 - i);
          }));
  }
  SECTION("zipped, in and out") {
    inclusive_scan(policy, device_range(thrust::make_zip_iterator(zero, zero + 7), length),
                   device_range(thrust::make_zip_iterator(out.data(), other.data()), length),
                   sum_and_first{});
    CHECK(out.to_host() == items_from(length, triangle));
    CHECK(other.to_host() == std::vector<int>(length, 7));
  }
  SECTION("transformed on the way out") {
    reduce(policy, counted,
           device_range(thrust::make_transform_output_iterator(out.data(), third{}), 1));
    CHECK(first_of(out, 2) == std::vector{triangle(length - 1) / 3, -1});
  }
  SECTION("partition that discards what it keeps") {
    partition(policy, counted, nowhere, out, count, is_odd{});
    CHECK(count.to_host()[0] == length / 2);
    CHECK(first_of(out, length / 2 + 1) == items_from(length / 2 + 1, [](int i) { return 2 * i; }));
  }
  SECTION("compaction onto the array that its iterator reads") {
    out = device_array<int>(items_from(length, [](int i) { return 3 * i; }));
    compact(policy, device_range(thrust::make_transform_iterator(out.data(), third{}), length), out,
            count, is_odd{});
    CHECK(first_of(out, length / 2) == items_from(length / 2, [](int i) { return 2 * i + 1; }));
  }
  SECTION("runs of keys that are worked out") {
    reduce_by_key(policy, thirds, counted, nowhere, out, count);
    CHECK(first_of(out, length / 3) == items_from(length / 3, [](int i) { return 9 * i + 3; }));
    run_length_encode(policy, thirds, other, nowhere, count);
    CHECK(count.to_host()[0] == length / 3 + 1);
    CHECK(first_of(other, length / 3) == items_from(length / 3, [](int i) { return i; }));
  }
}

TEST_CASE("Thrust's vector, its iterators and CUDA's span are arrays") {
  const std::vector<int> ones(length, 1);
  thrust::device_vector<int> items(ones.begin(), ones.end());
  inclusive_scan(optimized, items, items);
  const cuda::std::span<int> all(items.data().get(), length);
  inclusive_scan(optimized, all, device_range(items.begin(), length));
  CHECK(items[length - 1] == triangle(length));
  CHECK_THROWS_AS(inclusive_scan(optimized, device_range(items.begin() + 1, length - 1), items),
                  argument_error);
}

TEST_CASE("a reversed range is in place only on another that is reversed") {
  std::vector<int> items{3, 1, 4, 1};
  CHECK_THROWS_AS(inclusive_scan(cpu, reversed(items), items), argument_error);
  inclusive_scan(cpu, reversed(items), reversed(items));
  CHECK(items == std::vector{9, 6, 5, 1});
  exclusive_scan(cpu, host_range(thrust::counting_iterator(1), 4), reversed(reversed(items)));
  CHECK(items == std::vector{0, 1, 3, 6});
}

TEST_CASE("an output's transform gets the result before it is narrowed") {
  const std::vector<float> shares(3, 0.25F);
  std::vector<int> out(3);
  inclusive_scan(cpu, shares,
                 host_range(thrust::make_transform_output_iterator(out.data(), percent{}), 3));
  CHECK(out == std::vector{25, 50, 75});
}

/// Each item less the greatest so far.
__global__ void drawdown_kernel(parts::lookback<int, cub_lookback_policy> tiles,
                                device_span<int> items) {
  parts::shared_memory shared;
  const parts::tile tile = tiles.take_tile(items);
  int* held = parts::load<int>(shared, tile.of(items));
  parts::wait_for_loads();
  const auto mine = parts::fold(tile.begin, tile.end, maximum{}, [&](int i) { return held[i]; });
  const auto sums = parts::block_scan(tile, mine, maximum{});
  tiles.publish(tile, sums.aggregate, maximum{});
  auto peak = parts::join(maximum{}, tiles.look_back(tile, sums.aggregate, maximum{}), sums.before);
  for (int i = tile.begin; i < tile.end; ++i) {
    peak = parts::join(maximum{}, peak, held[i]);
    held[i] -= *peak;
  }
  parts::store(held, tile.of(items));
}

TEST_CASE("the public parts make a kernel on CUB's look-back too") {
  std::vector<int> prices = items_from(length, [](int i) { return i * 37 % 101 - i / 2; });
  device_array<int> items(prices);
  parts::launch_tiles<int>(cub_lookback.with(small), length, drawdown_kernel, items.view());
  std::vector<int> peaks(length);
  inclusive_scan(cpu, prices, peaks, maximum{});
  CHECK(items.to_host() == items_from(length, [&](int i) { return prices[i] - peaks[i]; }));
}

}  // namespace
}  // namespace scanlab
