// A kernel that may start before the one before it has ended reads its input without waiting.
#include "streams.cuh"

namespace faults::dependent_launch_reads_early {

__global__ void fill(int* items) {
  items[threadIdx.x] = 21;  // <- race-between-streams
}

template <bool Mended>
__global__ void twice(const int* in, int* out) {
#if __CUDA_ARCH__ >= 900
  if (Mended) cudaGridDependencySynchronize();
#endif
  out[threadIdx.x] = 2 * in[threadIdx.x];  // <- race-between-streams
}

template <bool Mended>
bool run() {
  const stream own;
  device_array<int> in(sample(threads));
  device_array<int> out(threads);
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, threads, 0, own, &early, 1};
  fill<<<1, threads, 0, own>>>(in.data());                            // <- race-between-streams
  cudaLaunchKernelEx(&config, twice<Mended>, in.data(), out.data());  // <- race-between-streams
  return holds(out, 42);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::dependent_launch_reads_early
