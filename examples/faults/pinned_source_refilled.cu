// The host refills a pinned buffer while an asynchronous copy may still read it.
#include "streams.cuh"

namespace faults::pinned_source_refilled {

template <bool Mended>
bool run() {
  const stream own;
  device_array<int> out(2);
  int* staging = nullptr;
  cudaMallocHost(&staging, sizeof(int));
  for (int part = 0; part < 2; ++part) {
    *staging = part;  // <- race-with-host
    int* to = out.data() + part;
    cudaMemcpyAsync(to, staging, sizeof(int), cudaMemcpyDefault, own);  // <- race-with-host
    if (Mended) cudaStreamSynchronize(own);
  }
  cudaFreeHost(staging);
  return out.to_host() == ints{0, 1};
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::pinned_source_refilled
