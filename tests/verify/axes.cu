// A user's tests of kernels that work along an axis. The hidden ones must fail, and
// report_test.cpp reads what they then print.
#include <catch2/catch_test_macros.hpp>

#include "verify/testing/verify.hpp"

namespace scanlab::verify_tests {
namespace {

using namespace testing;

constexpr options small{.tile = 8, .max_length = 120, .random_cases = 8};

/// Item i of line l is at first + l * across + i * along.
struct lines {
  int count;
  int length;
  int across;
  int along;
  int first = 0;
};

lines rows_of(int rows, int width) { return {rows, width, width, 1}; }
lines columns_of(int rows, int width) { return {width, rows, 1, width}; }
lines turned(lines all) {
  return {all.count, all.length, all.across, -all.along, (all.length - 1) * all.along};
}

/// x = a * x + b along each line, which with no `a` is a running sum.
__global__ void walk_kernel(lines all, const float* a, const float* b, float* x, float* totals) {
  for (int line = 0; line < all.count; ++line) {
    float carry = 0;
    for (int i = 0; i < all.length; ++i) {
      const int at = all.first + line * all.across + i * all.along;
      carry = (a == nullptr ? 1 : a[at]) * carry + b[at];
      if (x != nullptr) x[at] = carry;
    }
    if (totals != nullptr) totals[line] = carry;
  }
}

__global__ void segments_kernel(const int* offsets, const int* in, int* out, int* totals,
                                int count) {
  for (int segment = 0; segment < count; ++segment) {
    unsigned carry = 0;
    for (int i = offsets[segment]; i < offsets[segment + 1]; ++i) {
      if (out != nullptr) out[i] = static_cast<int>(carry);
      carry += in[i];
    }
    if (totals != nullptr) totals[segment] = static_cast<int>(carry);
  }
}

/// The first k of each row, by counting the items that go before each. `places` gets values[i], or
/// with no values the place within the row.
__global__ void rank_kernel(const int* in, const int* values, int* best, int* places, int rows,
                            int width, int k, bool falling) {
  for (int at = threadIdx.x; at < rows * width; at += blockDim.x) {
    const int row = at / width;
    int rank = 0;
    for (int other = row * width; other < (row + 1) * width; ++other) {
      rank += (in[other] == in[at] ? other < at : (in[other] > in[at]) == falling) ? 1 : 0;
    }
    if (rank >= k) continue;
    best[row * k + rank] = in[at];
    if (places != nullptr) places[row * k + rank] = values == nullptr ? at % width : values[at];
  }
}

auto scan_of(auto shape) {
  return [shape](const float* in, float* out, int rows, int width) {
    walk_kernel<<<1, 1>>>(shape(rows, width), nullptr, in, out, nullptr);
  };
}

auto recurrence_of(auto shape) {
  return [shape](const float* a, const float* b, float* x, int rows, int width) {
    walk_kernel<<<1, 1>>>(shape(rows, width), a, b, x, nullptr);
  };
}

lines columns_upwards(int rows, int width) { return turned(columns_of(rows, width)); }

TEST_CASE("right scans and totals along an axis pass") {
  verify_inclusive_scan(each_row, scan_of(rows_of), over<float>(), small);
  verify_inclusive_scan(each_column_backwards, scan_of(columns_upwards), over<float>(), small);
  const auto reverse = [](const float* in, float* out, int n) {
    walk_kernel<<<1, 1>>>(turned(rows_of(1, n)), nullptr, in, out, nullptr);
  };
  verify_inclusive_scan(backwards, reverse, over<float>(), small);
  const auto column_totals = [](const float* in, float* totals, int rows, int width) {
    walk_kernel<<<1, 1>>>(columns_of(rows, width), nullptr, in, nullptr, totals);
  };
  verify_reduce(each_column, column_totals, over<float>(), small);
  verify_linear_recurrence<float>(each_row, recurrence_of(rows_of), small);
}

TEST_CASE("right scans and totals by offsets pass") {
  const auto scan = [](const int* offsets, const int* in, int* out, int segments, int /*n*/) {
    segments_kernel<<<1, 1>>>(offsets, in, out, nullptr, segments);
  };
  verify_exclusive_scan(each_segment<>, scan, over<int>(), small);
  const auto reduce = [](const int* offsets, const int* in, int* totals, int segments, int /*n*/) {
    segments_kernel<<<1, 1>>>(offsets, in, nullptr, totals, segments);
  };
  verify_reduce(each_segment<>, reduce, over<int>(), small);
}

TEST_CASE("right sorts and top-k of each row pass") {
  const auto pairs = [](const int* keys, const int* values, int* out_keys, int* out_values,
                        int rows, int width) {
    rank_kernel<<<1, 32>>>(keys, values, out_keys, out_values, rows, width, width, false);
  };
  verify_sort_pairs(each_row, pairs, over<int>(), small);
  const auto keys = [&](const int* in, int* out, int rows, int width) {
    pairs(in, nullptr, out, nullptr, rows, width);
  };
  verify_sort_keys(each_row, keys, over<int>(), small);
  const auto top = [](const int* in, int* best, int* places, int rows, int width, int k) {
    rank_kernel<<<1, 32>>>(in, nullptr, best, places, rows, width, k, true);
  };
  verify_top_k(each_row, top, over<int>(), small);
}

TEST_CASE("wrong axis", "[.]") {
  verify_inclusive_scan(each_row, scan_of(columns_of), over<float>(), small);
}

/// Each x is made from the last 32 items alone.
__global__ void forgetful_kernel(const float* a, const float* b, float* x, int width) {
  const int head = blockIdx.x * width;
  for (int at = head + threadIdx.x; at < head + width; at += blockDim.x) {
    float carry = 0;
    for (int i = max(head, at - 31); i <= at; ++i) carry = a[i] * carry + b[i];
    x[at] = carry;
  }
}

TEST_CASE("short memory", "[.]") {
  const auto forgetful = [](const float* a, const float* b, float* x, int rows, int width) {
    if (rows > 0) forgetful_kernel<<<rows, 32>>>(a, b, x, width);
  };
  verify_linear_recurrence<float>(each_row, forgetful, small);
}

TEST_CASE("wrong direction", "[.]") {
  verify_linear_recurrence<float>(each_row_backwards, recurrence_of(rows_of), small);
}

}  // namespace
}  // namespace scanlab::verify_tests
