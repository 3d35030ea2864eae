// Where a tile of items does not fit in shared memory, CUB keeps it in its temporary storage.
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_select.cuh>

#include "tests/emulator/programs/sweep/cub_sweep.cuh"

struct large : wide {
  int more[200];
  large() = default;
  __host__ __device__ large(int value) : wide(value), more{} {}
};

void run_sweep() {
  SWEEP_CUB(large, DeviceSelect::If, in, count, n / 20, is_small{});
  SWEEP_CUB(large, DeviceSelect::Unique, in, out, count, n / 20);
  SWEEP_CUB(large, DeviceSelect::UniqueByKey, in, sorted, out, numbers, count, n / 20);
  SWEEP_CUB(large, DeviceMergeSort::SortKeys, in, n / 20, cuda::std::less<>{});
  SWEEP_CUB(large, DeviceMerge::MergePairs, sorted, in, n / 20, sorted, values, n / 40, numbers,
            out);
}
