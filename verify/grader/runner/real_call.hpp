// The runner defines some CUDA calls itself, so that a student's pass through it.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace scanlab::grader {

/// Calls the runtime's own function of that name.
template <class... Arguments>
cudaError_t real(const char* name, Arguments... arguments) {
  return reinterpret_cast<cudaError_t (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace scanlab::grader
