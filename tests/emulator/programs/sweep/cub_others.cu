// CUB's reductions, histograms, differences, loops and copies.
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>

#include "tests/emulator/programs/sweep/cub_sweep.cuh"

using plus = cuda::std::plus<>;
using minus = cuda::std::minus<>;
using negate = cuda::std::negate<>;
using indexed = cub::KeyValuePair<int, int>;

#define SEGMENTS parts.count, parts.begins, parts.ends

struct increment {
  __device__ void operator()(int& item) const { ++item; }
};

struct mark {
  int* marks;
  __device__ void operator()(int index) const { marks[index] = 1; }
  __device__ void operator()(int index, int /*row*/, int column) const { marks[index] = column; }
};

struct count_item {
  int* counts;
  __device__ void operator()(int item) const { atomicAdd(&counts[item], 1); }
};

/// Buffers of a few bytes, which a thread copies, up to long ones, which several blocks share.
template <typename Copy>
void copy_batches(int size, Copy copy) {
  const input<> from(size);
  const output<> to(size);
  const auto start = [=](int i) { return size >> (2 * (segments::count - i)); };
  const input<int*> sources(segments::count, [&](int i) { return from.items + start(i); });
  const input<int*> targets(segments::count, [&](int i) { return to.items + start(i); });
  const input<> lengths(segments::count, [&](int i) { return start(i + 1) - start(i); });
  with_scratch([&](void* storage, size_t& bytes) {
    return copy(storage, bytes, sources.items, targets.items, lengths.items, segments::count);
  });
}

void run_sweep() {
  SWEEP_CUB(int, DeviceReduce::Sum, in, out, n);
  SWEEP_CUB(char, DeviceReduce::Min, in, out, n);
  SWEEP_CUB(double, DeviceReduce::Max, in, out, n);
  SWEEP_CUB(int, DeviceReduce::ArgMin, in, out, count, n);
  SWEEP_CUB(float, DeviceReduce::ArgMax, in, out, count, n);
  SWEEP_CUB(wide, DeviceReduce::Reduce, in, out, n, plus{}, wide(0));
  SWEEP_CUB(int, DeviceReduce::TransformReduce, in, out, n, plus{}, negate{}, 0);

  SWEEP_CUB(int, DeviceSegmentedReduce::Sum, in, out, SEGMENTS);
  SWEEP_CUB(char, DeviceSegmentedReduce::Min, in, out, SEGMENTS);
  SWEEP_CUB(double, DeviceSegmentedReduce::Max, in, out, SEGMENTS);
  SWEEP_CUB(int, DeviceSegmentedReduce::ArgMin, in, reinterpret_cast<indexed*>(out), SEGMENTS);
  SWEEP_CUB(int, DeviceSegmentedReduce::ArgMax, in, reinterpret_cast<indexed*>(out), SEGMENTS);
  SWEEP_CUB(wide, DeviceSegmentedReduce::Reduce, in, out, SEGMENTS, plus{}, wide(0));

  SWEEP_CUB(int, DeviceHistogram::HistogramEven, in, numbers, 11, 0, 100, n);
  SWEEP_CUB(unsigned char, DeviceHistogram::HistogramEven, in, numbers, 11, 0, 100, n);
  // So many bins are counted in global memory.
  SWEEP_CUB(int, DeviceHistogram::HistogramEven, in, numbers, n / 20, 0, 10000, n);
  SWEEP_CUB(int, DeviceHistogram::HistogramRange, in, numbers, parts.count, parts.ends, n);
  using counts = cuda::std::array<int*, 2>;
  using levels = cuda::std::array<int, 2>;
  using bounds = cuda::std::array<const int*, 2>;
#define EVEN_CHANNELS DeviceHistogram::MultiHistogramEven<3, 2>
#define RANGE_CHANNELS DeviceHistogram::MultiHistogramRange<3, 2>
  SWEEP_CUB(int, EVEN_CHANNELS, in, counts{out, out2}, levels{11, 6}, levels{0, 0},
            levels{100, 100}, n / 3);
  SWEEP_CUB(int, RANGE_CHANNELS, in, counts{out, out2}, levels{9, 9},
            bounds{parts.ends, parts.ends}, n / 3);

  SWEEP_CUB(int, DeviceAdjacentDifference::SubtractLeftCopy, in, out, n, minus{});
  SWEEP_CUB(int, DeviceAdjacentDifference::SubtractLeft, in, n, minus{});
  SWEEP_CUB(int, DeviceAdjacentDifference::SubtractRightCopy, in, out, n, minus{});
  SWEEP_CUB(int, DeviceAdjacentDifference::SubtractRight, in, n, minus{});

  SWEEP_CUB(int, DeviceFor::Bulk, n, mark{out});
  SWEEP_CUB(int, DeviceFor::ForEach, in, in + n, increment{});
  SWEEP_CUB(int, DeviceFor::ForEachN, in, n, increment{});
  SWEEP_CUB(int, DeviceFor::ForEachCopy, in, in + n, count_item{values});
  SWEEP_CUB(int, DeviceFor::ForEachCopyN, in, n, count_item{values});
  SWEEP_CUB(int, DeviceFor::ForEachInExtents, cuda::std::dextents<int, 2>(n / 7, 7), mark{out});

  SWEEP_CUB(int, DeviceTransform::Transform, in, out, n, negate{});
  SWEEP_CUB(int, DeviceTransform::Transform, in, in, n, negate{});
  SWEEP_CUB(char, DeviceTransform::Transform, cuda::std::tuple(in + 1, values), out, n - 1, plus{});
  SWEEP_CUB(int, DeviceTransform::TransformStableArgumentAddresses, in, in, n, negate{});

  sweep("DeviceMemcpy::Batched", [](int size) {
    copy_batches(size, [](auto&&... all) { return cub::DeviceMemcpy::Batched(all...); });
  });
  sweep("DeviceCopy::Batched", [](int size) {
    copy_batches(size, [](auto&&... all) { return cub::DeviceCopy::Batched(all...); });
  });
}
