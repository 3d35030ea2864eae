// A total is made volatile, as if that made += atomic.
// It is still a load and then a store, and another thread's update can come between them.
#include "example.cuh"

namespace faults::volatile_is_not_atomic {

template <bool Mended>
__global__ void reduce(const int* in, int* out) {
  __shared__ int total;
  volatile int& shared_total = total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  if (Mended) {
    atomicAdd(&total, in[threadIdx.x]);
  } else {
    shared_total = shared_total + in[threadIdx.x];  // <- conflicting-writes
  }
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}

template <bool Mended>
bool run() {
  return gives(reduce<Mended>, {}, sample(threads), {sum(sample(threads))});
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::volatile_is_not_atomic
