// Thread 0 looks at the item before its own. threadIdx.x is unsigned, so that is not item -1.
#include "example.cuh"

namespace faults::unsigned_index_wraps {

template <bool Mended>
__global__ void shift_right(const int* in, int* out) {
  const unsigned before = threadIdx.x - 1;
  out[threadIdx.x] = !Mended || threadIdx.x > 0 ? in[before] : 0;  // <- out-of-bounds
}

template <bool Mended>
bool run() {
  ints shifted = sample(warp - 1);
  shifted.insert(shifted.begin(), 0);
  return gives(shift_right<Mended>, {.threads = warp}, sample(warp), shifted);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::unsigned_index_wraps
