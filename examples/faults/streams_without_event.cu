// A kernel reads what a kernel in another stream writes, with no event between them.
#include "streams.cuh"

namespace faults::streams_without_event {

__global__ void fill(int* items) {
  items[threadIdx.x] = 21;  // <- race-between-streams
}

__global__ void twice(const int* in, int* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];  // <- race-between-streams
}

template <bool Mended>
bool run() {
  const stream first;
  const stream second;
  device_array<int> in(sample(threads));
  device_array<int> out(threads);
  fill<<<1, threads, 0, first>>>(in.data());  // <- race-between-streams
  if (Mended) wait_for(first, second);
  twice<<<1, threads, 0, second>>>(in.data(), out.data());  // <- race-between-streams
  return holds(out, 42);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::streams_without_event
