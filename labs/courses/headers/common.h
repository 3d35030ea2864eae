// Stands in for CIS 5650's header, when a file comes without its own.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#define FILENAME __FILE__
#define checkCUDAError(what) checkCUDAErrorFn(what, FILENAME, __LINE__)

// These three are defined in common.cu. The two kernels there are the student's own work.
void checkCUDAErrorFn(const char* what, const char* file = nullptr, int line = -1);
namespace StreamCompaction::Common {
__global__ void kernMapToBoolean(int n, int* bools, const int* idata);
__global__ void kernScatter(int n, int* odata, const int* idata, const int* bools,
                            const int* indices);

/// Nothing is timed, but the end of a GPU timer waits for the device, as the course's does.
struct PerformanceTimer {
  void startCpuTimer() {}
  void endCpuTimer() {}
  void startGpuTimer() {}
  void endGpuTimer() { cudaStreamSynchronize(nullptr); }
  float getCpuElapsedTimeForPreviousOperation() { return 0; }
  float getGpuElapsedTimeForPreviousOperation() { return 0; }
};
}  // namespace StreamCompaction::Common

#ifndef LAB_HAS_COMPANION
inline void checkCUDAErrorFn(const char* what, const char* file, int line) {
  const cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) return;
  std::printf("%s:%d: %s: %s\n", file ? file : "", line, what, cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}
#endif

inline int ilog2(int x) { return x > 1 ? 1 + ilog2(x / 2) : 0; }
inline int ilog2ceil(int x) { return x == 1 ? 0 : ilog2(x - 1) + 1; }
