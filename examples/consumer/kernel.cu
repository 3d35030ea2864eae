// Kernels of our own, which use none of scanlab's. In the first, one block scans tile after tile.
// Take out any of its barriers, and kernel_test names the two lines that race.
#include "ledger.hpp"

namespace ledger {
namespace {

constexpr int tile_size = 64;

__global__ void scan_kernel(const period* in, period* out, int n) {
  __shared__ period tile[tile_size];
  const int lane = static_cast<int>(threadIdx.x);
  for (int start = 0; start < n; start += tile_size) {
    const int i = start + lane;
    period mine = i < n ? in[i] : period{};
    if (lane == 0 && start > 0) mine = then{}(out[start - 1], mine);
    for (int reach = 1; reach < tile_size; reach *= 2) {
      tile[lane] = mine;
      __syncthreads();  // This round's writes come before its reads,
      if (lane >= reach) mine = then{}(tile[lane - reach], mine);
      __syncthreads();  // and those before the next round's writes.
    }
    if (i < n) out[i] = mine;
    __syncthreads();  // The tile's last result is written before lane 0 carries it on.
  }
}

// Its threads race on purpose, and scanlab.supp accepts that.
__global__ void overdrawn_kernel(const period* so_far, int n, int* day) {
  for (int i = static_cast<int>(threadIdx.x); i < n; i += tile_size) {
    if (so_far[i].change < 0) *day = i;
  }
}

}  // namespace

void running_periods(const period* in, period* out, int n) {
  scan_kernel<<<1, tile_size>>>(in, out, n);
}

void find_overdrawn_day(const period* so_far, int n, int* day) {
  overdrawn_kernel<<<1, tile_size>>>(so_far, n, day);
}

}  // namespace ledger
