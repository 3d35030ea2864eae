#include "tests/emulator/runtime/kernels.hpp"

namespace kernels {
namespace {

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor = 10;
__managed__ int total = 5;

__global__ void add_kernel(int* items, int amount) {
  if (items != nullptr) items[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

__global__ void __launch_bounds__(64) bounded_kernel() {
  __shared__ volatile int words[256];
  words[threadIdx.x] = 1;
  words[threadIdx.x + 64] = words[threadIdx.x];
}

__global__ void add_table_kernel() { atomicAdd(&total, table[threadIdx.x] * factor); }

__global__ void store_index(int* item) { *item = threadIdx.x; }

}  // namespace

void add(int* items, int amount, dim3 grid, dim3 block, std::size_t shared, cudaStream_t stream) {
  add_kernel<<<grid, block, shared, stream>>>(items, amount);
}

const void* add_function() { return reinterpret_cast<const void*>(add_kernel); }
const void* bounded_function() { return reinterpret_cast<const void*>(bounded_kernel); }
const void* table_symbol() { return table; }
const void* factor_symbol() { return &factor; }
int& managed_total() { return total; }
void add_table_to_total() { add_table_kernel<<<1, 4>>>(); }
void race(int* item) { store_index<<<1, 64>>>(item); }
void write_through(int* pointer) { store_index<<<1, 1>>>(pointer); }

__global__ void stamp_kernel(unsigned long long* both) {
  asm volatile("mov.u64 %0, %%gridid;" : "=l"(both[0]));
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(both[1]));
}

void stamp(unsigned long long* both) { stamp_kernel<<<1, 1>>>(both); }

}  // namespace kernels
