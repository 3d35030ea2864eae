// An index is scaled to bytes and then used for items, so it lands deep in another shared array.
#include "example.cuh"

namespace faults::far_into_other_shared_array {

constexpr int table_items = 1024;

template <bool Mended>
__global__ void add_last(const int* in, int* out) {
  __shared__ int tile[threads];
  __shared__ int table[table_items];
  const int t = threadIdx.x;
  tile[t] = in[t];
  for (int i = t; i < table_items; i += threads) table[i] = 0;
  __syncthreads();
  const int last = (blockDim.x - 1) * (Mended ? 1 : sizeof(int));
  out[t] = table[t] + tile[last];  // <- out-of-bounds
}

template <bool Mended>
bool run() {
  return gives(add_last<Mended>, {}, sample(threads), ints(threads, sample(threads).back()));
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::far_into_other_shared_array
