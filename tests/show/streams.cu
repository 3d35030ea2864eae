// The second stream waits for the fill, but not for the kernel in the first.
__global__ void fill(int* items) { items[threadIdx.x] = 1; }

int main() {
  int* items = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t cleared = nullptr;
  cudaMalloc(&items, sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&cleared);
  cudaMemsetAsync(items, 0, sizeof(int), first);
  cudaEventRecord(cleared, first);
  fill<<<1, 1, 0, first>>>(items);
  cudaStreamWaitEvent(second, cleared);
  fill<<<1, 1, 0, second>>>(items);
  return cudaFree(items);
}
