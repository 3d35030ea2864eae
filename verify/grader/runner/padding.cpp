// The courses let a tree scan run over padding that nothing has set, as no item of the answer
// depends on it. Such sums would be a fault once copied to the host. So the padding gets garbage,
// which is harmless in the same way, and makes the answer wrong if it does count.
#include <algorithm>
#include <bit>

#include "verify/grader/runner/real_call.hpp"
#include "verify/grader/runner/runner.hpp"

namespace scanlab::grader {
namespace {

/// Large as an int and as a float.
constexpr int garbage = 0x4B;
/// A short input may be padded to a whole tile.
constexpr std::size_t largest_tile_bytes = 8192;

std::size_t unpadded_bytes = 0;

bool is_padded(std::size_t size) {
  return unpadded_bytes != 0 && std::has_single_bit(size) && size > unpadded_bytes &&
         size <= std::max(2 * unpadded_bytes, largest_tile_bytes);
}

}  // namespace

void fill_padding_after(std::size_t input_bytes) { unpadded_bytes = input_bytes; }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cudaError_t cudaMalloc(void** start, std::size_t size) {
  const cudaError_t status = real(__func__, start, size);
  if (status != cudaSuccess || !is_padded(size)) return status;
  // In a stream of its own, so that it orders none of the student's work.
  cudaStream_t own = nullptr;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  cudaMemsetAsync(static_cast<char*>(*start) + unpadded_bytes, garbage, size - unpadded_bytes, own);
  real("cudaStreamSynchronize", own);
  cudaStreamDestroy(own);
  return status;
}

}  // namespace scanlab::grader
