// The program behind the stored search order, findings, page and trace.
//
//   tickets   prints the warps in the order in which they took tickets
//   search    the same, and fails for one order, which a search must then report
//   race      has a race
//   faults    has that race and a stray write
#include <cstdio>
#include <cstring>

constexpr int warp_size = 32;
constexpr int tickets = 5;

/// Warps are counted through the grid. The first takes two tickets.
__global__ void take_tickets(int* next, int* takers) {
  if (threadIdx.x % warp_size != 0) return;
  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warp_size;
  takers[atomicAdd(next, 1)] = warp;
  if (warp == 0) takers[atomicAdd(next, 1)] = warp;
}

/// Thread 32 reads a cell that thread 0 writes, with no barrier between them. It reads 7 in either
/// order.
__global__ void race(int* out) {
  __shared__ int cells[64];
  if (threadIdx.x < 4) cells[threadIdx.x] = 7;
  __syncthreads();
  if (threadIdx.x == 0) cells[3] = 7;
  if (threadIdx.x == warp_size) out[1] = cells[threadIdx.x - 29];
}

__global__ void stray(int* out) {
  if (blockIdx.x == 1) out[tickets] = 1;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  int* next = nullptr;
  int* takers = nullptr;
  cudaMalloc(&next, sizeof(int));
  cudaMalloc(&takers, tickets * sizeof(int));
  cudaMemset(next, 0, sizeof(int));
  int order = 0;
  if (std::strcmp(argv[1], "race") == 0) {
    race<<<1, 2 * warp_size>>>(takers);
  } else if (std::strcmp(argv[1], "faults") == 0) {
    race<<<1, 2 * warp_size>>>(takers);
    stray<<<2, 1>>>(takers);
  } else {
    take_tickets<<<2, 2 * warp_size>>>(next, takers);
    int found[tickets];
    cudaMemcpy(found, takers, sizeof found, cudaMemcpyDeviceToHost);
    for (const int warp : found) order = 10 * order + warp;
    std::printf("%05d\n", order);
  }
  cudaFree(next);
  cudaFree(takers);
  return std::strcmp(argv[1], "search") == 0 && order == 30210 ? 1 : 0;
}
