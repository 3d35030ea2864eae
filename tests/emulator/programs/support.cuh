// What the example programs share: an error check, repeatable input and a checksum to print.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

// A well-mixed number for each index, the same on every machine (rand() is not).
__host__ __device__ inline unsigned scramble(unsigned index) {
  index = (index + 1) * 2654435761U;
  index = (index ^ (index >> 15)) * 2246822519U;
  return index ^ (index >> 13);
}

// In [0, 1).
__host__ __device__ inline float random_float(unsigned index) {
  return static_cast<float>(scramble(index) >> 8) / (1 << 24);
}

// Depends on every item and on their order.
template <typename Integer>
unsigned checksum(const Integer* items, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; ++i) sum = sum * 31 + static_cast<unsigned>(items[i]);
  return sum;
}

inline double total(const float* items, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += items[i];
  return sum;
}

template <typename T>
T* allocate(int count) {
  T* items = nullptr;
  check(cudaMalloc(&items, count * sizeof(T)));
  return items;
}

template <typename T>
T* upload(const T* items, int count) {
  T* copy = allocate<T>(count);
  check(cudaMemcpy(copy, items, count * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

template <typename T>
void download(T* items, const T* device_items, int count) {
  check(cudaGetLastError());
  check(cudaMemcpy(static_cast<void*>(items), static_cast<const void*>(device_items),
                   count * sizeof(T), cudaMemcpyDeviceToHost));
}

// CUB is called once to size its scratch memory, and again to do the work.
template <typename Call>
void with_scratch(Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  char* scratch = allocate<char>(static_cast<int>(bytes));
  check(call(scratch, bytes));
  check(cudaFree(scratch));
}
