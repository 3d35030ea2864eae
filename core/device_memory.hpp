// Device memory and CUDA handles that free themselves.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "cuda_error.hpp"

namespace scanlab::detail {

/// A stream, an event or a graph, with the call that destroys it.
template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

struct free_on_device {
  // A destructor cannot throw, and an error here is an earlier one that the next call reports.
  void operator()(void* memory) const { cudaFree(memory); }
};

using device_memory = std::unique_ptr<void, free_on_device>;

inline device_memory allocate_on_device(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw out_of_device_memory(bytes);
  }
  check_cuda(status, "allocating device memory");
  return device_memory(memory);
}

/// While one exists, this thread may allocate, free and wait, even though some thread is capturing
/// a graph.
class allow_during_capture {
 public:
  allow_during_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  ~allow_during_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  allow_during_capture(const allow_during_capture&) = delete;
  allow_during_capture& operator=(const allow_during_capture&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace scanlab::detail
