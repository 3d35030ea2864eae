// Scratch is freed in one stream while a kernel in another may still use it.
#include "streams.cuh"

namespace faults::freed_in_other_stream {

__global__ void through_scratch(int* scratch, int* out) {
  scratch[threadIdx.x] = 1;  // <- race-between-streams
  out[threadIdx.x] = 1;
}

template <bool Mended>
bool run() {
  const stream working;
  const stream freeing;
  device_array<int> out(threads);
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, bytes, working);
  through_scratch<<<1, threads, 0, working>>>(scratch, out.data());  // <- race-between-streams
  if (Mended) wait_for(working, freeing);
  cudaFreeAsync(scratch, freeing);  // <- race-between-streams
  return holds(out, 1);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::freed_in_other_stream
