// One word of device memory through which kernels report a fault in the data.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "copy.hpp"
#include "cuda_error.hpp"

namespace scanlab::detail {

/// Zero means no fault. Otherwise the word holds the fault's kind above the complement of its
/// index. Threads keep the largest word, so the report does not depend on which of them came first:
/// it is the last kind in `data_fault`'s order, at its lowest index.
class fault_word {
 public:
  explicit fault_word(std::uint64_t* word) : word_(word) {}

#ifdef __CUDACC__
  __device__ void report(data_fault fault, std::size_t index) const {
    const std::uint64_t kind = static_cast<std::uint64_t>(fault) << index_bits;
    atomicMax(reinterpret_cast<unsigned long long*>(word_), kind | (~index & index_mask));
  }

  __device__ void require_room(std::size_t room, std::size_t needed) const {
    if (needed > room) report(data_fault::output_too_short, needed);
  }
#endif

  /// Throws the recorded fault, if there is one, and forgets it.
  void throw_if_set(cudaStream_t stream) const {
    const std::uint64_t word = read_back(stream, word_);
    if (word == 0) return;
    constexpr const char* action = "clearing the fault word";
    check_cuda(cudaMemsetAsync(word_, 0, sizeof word, stream), action);
    check_cuda(cudaStreamSynchronize(stream), action);
    throw data_error(static_cast<data_fault>(word >> index_bits), ~word & index_mask);
  }

 private:
  static constexpr int index_bits = 56;
  static constexpr std::uint64_t index_mask = (std::uint64_t{1} << index_bits) - 1;

  std::uint64_t* word_;
};

}  // namespace scanlab::detail
