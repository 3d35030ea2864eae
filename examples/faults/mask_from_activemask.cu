// A reduction in a branch takes its mask from __activemask(), which may name only some of the lanes
// that take the branch.
#include "example.cuh"

namespace faults::mask_from_activemask {

constexpr int count = 16;

template <bool Mended>
__global__ void reduce(const int* in, int* out) {
  const int t = threadIdx.x;
  const unsigned takers = Mended ? __ballot_sync(all_lanes, t < count) : 0;
  if (t < count) {
    const unsigned lanes = Mended ? takers : __activemask();
    int total = in[t];
    for (int half = count / 2; half > 0; half /= 2) {
      total += __shfl_xor_sync(lanes, total, half);  // <- wrong-warp-mask
    }
    if (t == 0) *out = total;
  }
}

template <bool Mended>
bool run() {
  return gives(reduce<Mended>, {.threads = warp}, sample(count), {sum(sample(count))});
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::mask_from_activemask
