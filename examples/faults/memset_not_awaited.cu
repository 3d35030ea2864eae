// cudaMemset is taken to have finished when it returns, and a non-blocking stream goes on.
#include "streams.cuh"

namespace faults::memset_not_awaited {

__global__ void count(int* total) {
  atomicAdd(total, 1);  // <- race-between-streams
}

template <bool Mended>
bool run() {
  const stream own;
  device_array<int> total(ints{5});
  if (Mended) cudaMemsetAsync(total.data(), 0, sizeof(int), own);
  if (!Mended) cudaMemset(total.data(), 0, sizeof(int));  // <- race-between-streams
  count<<<1, threads, 0, own>>>(total.data());            // <- race-between-streams
  return holds(total, threads);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::memset_not_awaited
