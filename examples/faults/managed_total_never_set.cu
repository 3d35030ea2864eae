// The host fills the items in managed memory, and forgets the total that follows them.
#include "example.cuh"

namespace faults::managed_total_never_set {

__global__ void reduce(const int* in, int* total) {
  atomicAdd(total, in[threadIdx.x]);  // <- unset-result
}

template <bool Mended>
bool run() {
  int* items = nullptr;
  if (cudaMallocManaged(&items, (warp + 1) * sizeof(int)) != cudaSuccess) return false;
  std::iota(items, items + warp, 0);
  if (Mended) items[warp] = 0;
  reduce<<<1, warp>>>(items, items + warp);
  const bool right = cudaDeviceSynchronize() == cudaSuccess && items[warp] == warp * (warp - 1) / 2;
  cudaFree(items);
  return right;
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::managed_total_never_set
