// A launch asks for more threads than a block can have, and nobody checks its error.
// The next kernel works on memory that was never written.
#include "example.cuh"

namespace faults::launch_fails_unnoticed {

constexpr int count = 2048;

__global__ void copy(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

__global__ void add_one(int* items) {
  items[blockIdx.x * blockDim.x + threadIdx.x] += 1;  // <- unset-result
}

template <bool Mended>
bool run() {
  const device_array<int> in(ints(count, 1));
  device_array<int> out(count);
  const int block = Mended ? threads : count;
  copy<<<count / block, block>>>(in.data(), out.data());  // <- ignored-error
  add_one<<<count / threads, threads>>>(out.data());
  return out.to_host() == ints(count, 2);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::launch_fails_unnoticed
