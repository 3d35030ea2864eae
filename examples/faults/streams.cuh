// What the examples about streams share: a stream, a wait between two, and a look at the result.
#pragma once

#include "example.cuh"

namespace faults {

inline constexpr std::size_t bytes = threads * sizeof(int);

/// It neither waits for the default stream, nor holds it up.
struct stream {
  stream() { cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking); }
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }

  cudaStream_t handle = nullptr;
};

/// Later work in `waiter` waits for the work that is in `worker` now.
inline void wait_for(cudaStream_t worker, cudaStream_t waiter) {
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  cudaEventRecord(done, worker);
  cudaStreamWaitEvent(waiter, done);
  cudaEventDestroy(done);
}

inline bool holds(const device_array<int>& items, int value) {
  cudaDeviceSynchronize();
  return items.to_host() == ints(items.size(), value);
}

}  // namespace faults
