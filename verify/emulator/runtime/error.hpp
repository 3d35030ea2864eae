// How a runtime call fails: inside the library by an exception, outside by CUDA's error code.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace scanlab::emulator::runtime {

struct cuda_error : std::runtime_error {
  /// A cause, if given, is shown to the user as a note: many programs never look at the code.
  explicit cuda_error(cudaError_t status, const std::string& cause = {})
      : std::runtime_error(cause), code(status) {}
  cudaError_t code;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue,
                    const char* cause = "") {
  if (!holds) throw cuda_error(otherwise, cause);
}

/// What a pointer argument points to; null is an invalid value.
template <typename T>
T& deref(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// As cudaGetErrorName, which counts as the program's asking.
const char* error_name(cudaError_t code);

/// How often the program has fetched an error, or asked what one means.
std::uint64_t errors_fetched();

/// What cudaGetLastError returns on this thread.
cudaError_t& last_error();

}  // namespace scanlab::emulator::runtime
