// Prints the runtime's name and text for each error. The real one gives them with no GPU too.
#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  for (int number = 0; number <= cudaErrorUnknown; ++number) {
    const auto code = static_cast<cudaError_t>(number);
    std::printf("%s: %s\n", cudaGetErrorName(code), cudaGetErrorString(code));
  }
}
