// CUB's algorithms that scan: each passes a prefix from tile to tile.
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "tests/emulator/programs/sweep/cub_sweep.cuh"

using plus = cuda::std::plus<>;

struct is_large {
  __device__ bool operator()(int item) const { return item > 70; }
};

void run_sweep() {
  SWEEP_CUB(int, DeviceScan::ExclusiveSum, in, out, n);
  SWEEP_CUB(int, DeviceScan::ExclusiveSum, in, n);
  SWEEP_CUB(int, DeviceScan::ExclusiveScan, in, out, cuda::maximum<>{}, 3, n);
  SWEEP_CUB(char, DeviceScan::InclusiveSum, in, n);
  SWEEP_CUB(double, DeviceScan::InclusiveSum, in, out, n);
  SWEEP_CUB(wide, DeviceScan::InclusiveScan, in, plus{}, n);
  SWEEP_CUB(int, DeviceScan::InclusiveScanInit, in, out, plus{}, 3, n);
  SWEEP_CUB(int, DeviceScan::ExclusiveSumByKey, in, values, out, n);
  SWEEP_CUB(int, DeviceScan::ExclusiveSumByKey, in, values, in, n);
  SWEEP_CUB(int, DeviceScan::ExclusiveScanByKey, in, values, values, plus{}, 3, n);
  SWEEP_CUB(int, DeviceScan::InclusiveSumByKey, in, values, in, n);
  SWEEP_CUB(wide, DeviceScan::InclusiveScanByKey, sorted, values, values, plus{}, n);

  SWEEP_CUB(int, DeviceSelect::If, in, out, count, n, is_small{});
  SWEEP_CUB(int, DeviceSelect::If, in, count, n, is_small{});
  SWEEP_CUB(char, DeviceSelect::If, in, count, n, is_small{});
  SWEEP_CUB(wide, DeviceSelect::If, in, count, n, is_small{});
  SWEEP_CUB(int, DeviceSelect::Flagged, in, values, out, count, n);
  SWEEP_CUB(int, DeviceSelect::Flagged, in, values, count, n);
  SWEEP_CUB(int, DeviceSelect::Flagged, in, in, count, n);
  SWEEP_CUB(int, DeviceSelect::FlaggedIf, in, values, out, count, n, is_small{});
  SWEEP_CUB(int, DeviceSelect::FlaggedIf, in, values, count, n, is_small{});
  SWEEP_CUB(int, DeviceSelect::Unique, in, out, count, n);
  SWEEP_CUB(int, DeviceSelect::UniqueByKey, in, values, out, out2, count, n);

  SWEEP_CUB(int, DevicePartition::If, in, out, count, n, is_small{});
  SWEEP_CUB(int, DevicePartition::Flagged, in, values, out, count, n);
  SWEEP_CUB(int, DevicePartition::If, in, out, out2, numbers, count, n, is_small{}, is_large{});

  SWEEP_CUB(int, DeviceRunLengthEncode::Encode, in, out, numbers, count, n);
  SWEEP_CUB(int, DeviceRunLengthEncode::NonTrivialRuns, in, out, numbers, count, n);
  SWEEP_CUB(int, DeviceReduce::ReduceByKey, in, out, values, out2, count, plus{}, n);
  SWEEP_CUB(wide, DeviceReduce::ReduceByKey, sorted, numbers, values, out, count, plus{}, n);
}
