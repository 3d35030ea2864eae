// A kernel of our own, which uses none of scanlab's: one block scans tile after tile.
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

}  // namespace

void running_periods(const period* in, period* out, int n) {
  scan_kernel<<<1, tile_size>>>(in, out, n);
}

}  // namespace ledger
