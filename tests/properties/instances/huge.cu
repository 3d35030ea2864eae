#include "tests/properties/instances/huge.hpp"

#include <algorithm>
#include <vector>

#include "core/device_array.hpp"
#include "core/launch.cuh"

namespace scanlab::testing {
namespace {

/// The sum of the first `count` steps. The steps are defined as the differences of these.
__device__ int sum_of_first(std::size_t count) {
  return static_cast<int>((count * count + count) * 0x9e3779b97f4a7c15 >> 56);
}

__device__ std::int64_t value_at(formula values, std::size_t i) {
  switch (values) {
    case formula::steps:
      return sum_of_first(i + 1) - sum_of_first(i);
    case formula::sums:
      return sum_of_first(i + 1);
    case formula::column_steps:
      return sum_of_first(i + 1) - (i < run_size ? 0 : sum_of_first(i + 1 - run_size));
    case formula::keys:
      return static_cast<int>(i / run_size % 251);
    case formula::sums_within_runs:
      return sum_of_first(i + 1) - sum_of_first(i - i % run_size);
    case formula::run_keys:
      return static_cast<int>(i % 251);
    case formula::run_sums:
      return sum_of_first((i + 1) * run_size) - sum_of_first(i * run_size);
    case formula::mostly_odd:
      return i % run_size == run_size - 1 ? 0 : sum_of_first(i) | 1;
    case formula::only_odd:
      return sum_of_first(i + i / (run_size - 1)) | 1;
    case formula::run_numbers:
      return static_cast<std::int64_t>(i / run_size);
    case formula::run_starts:
      return static_cast<std::int64_t>(i * run_size);
    case formula::zeros:
      return 0;
    case formula::ones:
      return 1;
  }
  return 0;
}

__device__ std::size_t grid_size() { return std::size_t{gridDim.x} * blockDim.x; }

template <class T>
__global__ void fill_kernel(device_span<T> items, formula values) {
  for (std::size_t i = detail::grid_index(); i < items.size(); i += grid_size()) {
    items[i] = static_cast<T>(value_at(values, i));
  }
}

template <class T>
__global__ void compare_kernel(device_span<const T> items, formula values,
                               unsigned long long* first) {
  for (std::size_t i = detail::grid_index(); i < items.size(); i += grid_size()) {
    if (items[i] == static_cast<T>(value_at(values, i))) continue;
    atomicMin(first, i);
    return;
  }
}

detail::grid grid_for(std::size_t count) {
  constexpr std::size_t most_threads = std::size_t{1} << 22;
  return detail::thread_per_item(std::min(count, most_threads));
}

}  // namespace

template <class T>
void fill(device_span<T> items, formula values) {
  detail::launch(nullptr, grid_for(items.size()), fill_kernel<T>, items, values);
}

template <class T>
std::size_t first_difference(device_span<const T> items, formula values) {
  device_array first(std::vector<unsigned long long>{items.size()});
  detail::launch(nullptr, grid_for(items.size()), compare_kernel<T>, items, values, first.data());
  return first.to_host().front();
}

template void fill(device_span<std::int8_t>, formula);
template void fill(device_span<std::int32_t>, formula);
template void fill(device_span<std::int64_t>, formula);
template void fill(device_span<double>, formula);
template std::size_t first_difference(device_span<const std::int8_t>, formula);
template std::size_t first_difference(device_span<const std::int32_t>, formula);
template std::size_t first_difference(device_span<const double>, formula);

}  // namespace scanlab::testing
