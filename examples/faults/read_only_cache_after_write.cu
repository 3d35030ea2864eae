// __ldg() reads what the same launch has written.
// The barrier orders the threads, but does not refresh the read-only cache.
#include "example.cuh"

namespace faults::read_only_cache_after_write {

template <bool Mended>
__global__ void reverse(const int* in, int* out, int* staging) {
  const int t = threadIdx.x;
  staging[t] = in[t];  // <- read-only-data-written
  __syncthreads();
  const int* mirror = &staging[threads - 1 - t];
  out[t] = Mended ? *mirror : __ldg(mirror);  // <- read-only-data-written
}

template <bool Mended>
bool run() {
  return gives(reverse<Mended>, {}, sample(threads), reversed(sample(threads)));
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::read_only_cache_after_write
