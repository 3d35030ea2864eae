// The benchmark of many small launches, each on a buffer of its own that stays allocated.
// Usage: small_launches LAUNCHES. It exits with 0 only if every buffer is right.
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdlib>
#include <vector>

constexpr unsigned block_threads = 32;

__global__ void fill(std::size_t* out, std::size_t value) { out[threadIdx.x] = value; }

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::vector<std::size_t*> buffers(std::strtoul(argv[1], nullptr, 10));
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    cudaMalloc(&buffers[i], block_threads * sizeof(std::size_t));
    fill<<<1, block_threads>>>(buffers[i], i);
  }
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    std::size_t last = buffers.size();
    cudaMemcpy(&last, buffers[i] + block_threads - 1, sizeof last, cudaMemcpyDeviceToHost);
    if (last != i || cudaFree(buffers[i]) != cudaSuccess) return 1;
  }
  return 0;
}
