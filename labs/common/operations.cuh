// Counts the calls of a lab's operator, for the parts that limit them. The grader defines
// LAB_COUNTING for one run of its own, so the count changes no other counter.
#pragma once

#ifdef LAB_COUNTING

/// The calls of all threads, and the most that one thread made.
__device__ unsigned long long lab_operations[2];
/// By the thread's number in its grid. In a larger grid, some threads share a count.
__device__ unsigned lab_thread_operations[1 << 16];

__device__ inline void count_operation() {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  atomicAdd(&lab_operations[0], 1);
  atomicMax(&lab_operations[1], atomicAdd(&lab_thread_operations[thread % (1 << 16)], 1) + 1);
}

#ifndef __CUDACC_RTC__
/// How the grader finds the counts in a file with host code.
extern "C" const void* lab_operations_symbol() { return &lab_operations; }
#endif

#else

__device__ inline void count_operation() {}

#endif
