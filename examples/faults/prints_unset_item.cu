// A kernel prints an item of its tile to debug it, but no thread has written that item.
#include "example.cuh"

namespace faults::prints_unset_item {

constexpr int count = 20;

template <bool Mended>
__global__ void copy_and_show(const int* in, int* out) {
  __shared__ int tile[warp];
  const int t = threadIdx.x;
  if (Mended) tile[t] = 0;
  if (t < count) out[t] = tile[t] = in[t];
  __syncthreads();
  // This format prints nothing for 0, which is what the padding should be.
  if (t == 0) printf("%.0d", tile[warp - 1]);  // <- unset-printed
}

template <bool Mended>
bool run() {
  return gives(copy_and_show<Mended>, {.threads = warp}, sample(count), sample(count));
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::prints_unset_item
