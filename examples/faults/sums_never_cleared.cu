// Each thread adds to a sum that nothing has cleared. It is a fault even if the host never looks.
#include "example.cuh"

namespace faults::sums_never_cleared {

__global__ void accumulate(const int* in, int* sums) {
  sums[threadIdx.x] += in[threadIdx.x];  // <- unset-result
}

template <bool Mended>
bool run() {
  const device_array<int> in(sample(warp));
  device_array<int> sums(warp);
  if (Mended) cudaMemset(sums.data(), 0, warp * sizeof(int));
  accumulate<<<1, warp>>>(in.data(), sums.data());
  return cudaDeviceSynchronize() == cudaSuccess;
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::sums_never_cleared
