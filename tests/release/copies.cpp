// Preloaded before the emulator, this prints the bytes of each copy to or from the device. So a
// replayed case is seen from outside the suite, whatever its classes are called.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstddef>
#include <cstdio>
#include <span>

namespace {

void print(const char* label, const void* bytes, std::size_t count) {
  std::printf("\n%s ", label);
  for (const unsigned char byte : std::span(static_cast<const unsigned char*>(bytes), count)) {
    std::printf("%02x", byte);
  }
  std::printf("\n");
}

}  // namespace

cudaError_t cudaMemcpy(void* dst, const void* src, std::size_t count, cudaMemcpyKind kind) {
  static const auto copy = reinterpret_cast<decltype(&cudaMemcpy)>(dlsym(RTLD_NEXT, "cudaMemcpy"));
  const cudaError_t status = copy(dst, src, count, kind);
  if (kind == cudaMemcpyHostToDevice) print("uploaded", src, count);
  if (kind == cudaMemcpyDeviceToHost) print("downloaded", dst, count);
  return status;
}
