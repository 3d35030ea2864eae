// Two linear recurrences: a moving average along each row, and a discounted return, backwards.
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cstdio>
#include <exception>
#include <scanlab/optimized/recurrence.cuh>
#include <vector>

namespace {

using floats = scanlab::device_array<float>;

struct times {
  float factor;
  __device__ float operator()(float item) const { return factor * item; }
};

/// average[i] = (1 - weight) * average[i - 1] + weight * signals[i], from 0 in each row. Iterators
/// make both a and b, so only the signals are read.
floats moving_average(const floats& signals, std::size_t width, float weight) {
  const std::size_t size = signals.size();
  const auto a = scanlab::device_range(thrust::make_constant_iterator(1 - weight), size);
  const auto b =
      scanlab::device_range(thrust::make_transform_iterator(signals.data(), times{weight}), size);
  floats averages(size);
  scanlab::linear_recurrence(scanlab::optimized, scanlab::by_rows(width), a, b, averages);
  return averages;
}

/// return[t] = rewards[t] + discounts[t] * return[t + 1]. The discount is 0 where an episode ends,
/// so no episode sees the next one's rewards.
floats discounted_returns(const floats& discounts, const floats& rewards) {
  using scanlab::reversed;
  floats returns(rewards.size());
  scanlab::linear_recurrence(scanlab::optimized, reversed(discounts), reversed(rewards),
                             reversed(returns));
  return returns;
}

bool report(const char* name, const floats& found, const std::vector<float>& expected) {
  const std::vector<float> values = found.to_host();
  std::printf("%s:", name);
  for (const float value : values) std::printf(" %g", value);
  std::printf(" (%s)\n", values == expected ? "right" : "WRONG");
  return values == expected;
}

}  // namespace

int main() try {
  const floats signals(std::vector<float>{8, 8, 8, 0, 16, 0, 0, 0});
  const floats discounts(std::vector<float>{0.5, 0.5, 0, 0.5, 0});
  const floats rewards(std::vector<float>{0, 0, 8, 1, 4});
  const bool averages =
      report("averages", moving_average(signals, 4, 0.5F), {4, 6, 7, 3.5, 8, 4, 2, 1});
  const bool returns = report("returns", discounted_returns(discounts, rewards), {2, 4, 8, 3, 4});
  return averages && returns ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
