// Catches a loop on the CPU that hides behind a kernel which only copies or idles.
//
// The runner defines cudaMemcpy itself, so a student's calls pass through here. An answer that a
// GPU made is never uploaded, and one that ends in host memory has been downloaded.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "verify/grader/runner/runner.hpp"

namespace scanlab::grader {
namespace {

/// This many items from the middle of a result stand for all of it.
constexpr std::size_t sample_items = 32;
constexpr std::size_t record_limit = std::size_t{32} << 20U;

struct copy_record {
  std::string uploaded;
  std::string downloaded;
  bool is_complete = true;
} record;

void note_copy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDeviceToDevice) return;
  if (kind == cudaMemcpyDefault ||
      record.uploaded.size() + record.downloaded.size() + size > record_limit) {
    record.is_complete = false;
  } else if (kind == cudaMemcpyHostToDevice) {
    record.uploaded.append(static_cast<const char*>(from), size);
  } else if (kind == cudaMemcpyDeviceToHost) {
    record.downloaded.append(static_cast<const char*>(to), size);
  }
}

}  // namespace

void watch_copies() { record = copy_record(); }

bool was_made_on_host(const words& result, bool is_host_array) {
  if (result.size() < 2 * sample_items || !record.is_complete) return false;
  const std::string_view sample(reinterpret_cast<const char*>(&result[result.size() / 2]),
                                sample_items * sizeof result[0]);
  if (record.uploaded.find(sample) != std::string::npos) return true;
  // Code that copies nothing may be using managed memory, which is out of our sight.
  return is_host_array && !record.uploaded.empty() && !record.downloaded.empty() &&
         record.downloaded.find(sample) == std::string::npos;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size,
                                  cudaMemcpyKind kind) {
  static auto* const real = reinterpret_cast<decltype(&::cudaMemcpy)>(dlsym(RTLD_NEXT, __func__));
  const cudaError_t status = real(to, from, size, kind);
  if (status == cudaSuccess) note_copy(to, from, size, kind);
  return status;
}

/// The emulator, where marks are given, finishes a copy before the call returns.
extern "C" cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  static auto* const real =
      reinterpret_cast<decltype(&::cudaMemcpyAsync)>(dlsym(RTLD_NEXT, __func__));
  const cudaError_t status = real(to, from, size, kind, stream);
  if (status == cudaSuccess) note_copy(to, from, size, kind);
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace scanlab::grader
