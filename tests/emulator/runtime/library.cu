// A kernel in a library. Like many, it does nothing where it finds no GPU.
__global__ void write_own_index(int* item) { *item = threadIdx.x; }

/// More than one thread makes a race.
extern "C" void launch_writers(int threads, bool waits) {
  int* item = nullptr;
  if (cudaMalloc(&item, sizeof(int)) != cudaSuccess) return;
  write_own_index<<<1, threads>>>(item);
  if (waits) cudaFree(item);
}
