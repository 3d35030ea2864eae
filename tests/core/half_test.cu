// CUDA's own short floats, in the reference and on the device.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <catch2/catch_template_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <limits>

#include "optimized/scan.cuh"
#include "reference_cpu/scan.hpp"

namespace scanlab {
namespace {

TEMPLATE_TEST_CASE("a sum of short floats does not stall", "", __half, __nv_bfloat16) {
  std::vector<TestType> items(8192, TestType(0.5F));
  device_array<TestType> on_device(items);
  inclusive_scan(cpu, items, items);
  inclusive_scan(optimized.with(tiling{32, 3}), on_device, on_device, plus{}, 0);
  CHECK(static_cast<float>(items.back()) == 4096);
  CHECK(static_cast<float>(on_device.to_host()[8190]) == 4096);  // 4095.5, rounded once
}

TEMPLATE_TEST_CASE("a short float saturates an integer, and its NaN gives 0", "", __half,
                   __nv_bfloat16) {
  using limits = std::numeric_limits<std::int64_t>;
  CHECK(detail::convert<std::int64_t>(TestType(NAN)) == 0);
  CHECK(detail::convert<std::int8_t>(TestType(300.0F)) == 127);
  const std::vector<TestType> items{TestType(1.0F), TestType(INFINITY), TestType(NAN)};
  std::vector<std::int64_t> out(items.size());
  inclusive_scan(cpu, items, out);
  CHECK(out == std::vector<std::int64_t>{1, limits::max(), 0});
}

}  // namespace
}  // namespace scanlab
