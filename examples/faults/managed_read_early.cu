// The host reads a result in managed memory before it has waited for the kernel.
#include "streams.cuh"

namespace faults::managed_read_early {

__global__ void fill(int* items) {
  items[threadIdx.x] = 42;  // <- race-with-host
}

template <bool Mended>
bool run() {
  int* items = nullptr;
  cudaMallocManaged(&items, bytes);
  items[0] = 0;
  fill<<<1, threads>>>(items);  // <- race-with-host
  if (Mended) cudaDeviceSynchronize();
  const int first = items[0];  // <- race-with-host
  cudaFree(items);
  return first == 42;
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::managed_read_early
