// Holds the kernels of my_kernels.cuh to scanlab's reference. docs/verifying.md explains each test.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <scanlab/testing/verify.hpp>

#include "my_kernels.cuh"

using namespace scanlab::testing;

TEST_CASE("a sum of ints") {
  // prefix_sum is void(const int* in, int* out, int n).
  verify_inclusive_scan(prefix_sum, over<int>(), {.tile = 128});
}

TEST_CASE("any operator and any type") {
  const auto scan = [](auto* in, auto* out, int n, auto op) { generic_scan(in, out, n, op); };
  verify_inclusive_scan(scan, hard_operators, {.tile = 128});
  verify_inclusive_scan(scan, hard_types, {.tile = 128});
}

/// How the depth of brackets changes along a text, and the lowest that it gets.
struct depth {
  int change;
  int lowest;
};

struct followed_by {
  __host__ __device__ depth operator()(depth left, depth right) const {
    return {left.change + right.change, min(left.lowest, left.change + right.lowest)};
  }
};

TEST_CASE("my own type and operator") {
  const auto bracket = [](std::uint64_t bits) {
    return bits % 2 == 0 ? depth{1, 0} : depth{-1, -1};
  };
  verify_inclusive_scan(generic_scan<depth, followed_by>, over<depth>(followed_by{}, bracket),
                        {.tile = 128});
}

TEST_CASE("a compaction that counts on the device") {
  const auto compact = [](const float* in, float* kept, int n) {
    scanlab::device_array<int> count(1);
    keep_positive(in, kept, count.data(), n);
    return count.to_host()[0];
  };
  verify_compact(compact, over<float>([](float x) { return x > 0; }),
                 {.tile = 128, .min_length = 1});
}

TEST_CASE("a stable sort in one block") {
  const auto sort = [](unsigned* keys, int* values, unsigned*, int*, int n) {
    sort_in_block<<<1, 64>>>(keys, values, n);
  };
  verify_sort_pairs(sort, over<unsigned>(), {.tile = 128, .max_length = 128, .in_place = true});
}

TEST_CASE("a softmax of each row") {
  const auto softmax = [](const float* x, float* y, int rows, int width) {
    softmax_rows<<<rows, 32>>>(x, y, width);
  };
  const auto on_cpu = [](const float* x, float* y, int rows, int width) {
    for (int row = 0; row < rows; ++row, x += width, y += width) {
      float total = 0;
      for (int i = 0; i < width; ++i) total += std::exp(x[i]);
      for (int i = 0; i < width; ++i) y[i] = std::exp(x[i]) / total;
    }
  };
  verify_function(softmax, on_cpu,
                  arguments(arg::in<float>("x"), arg::out<float>("y"), arg::rows, arg::width),
                  {.tile = 32, .min_length = 1});
}
