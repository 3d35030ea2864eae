// Word count by stock thrust::inner_product, which waits for the stream and returns to the host.
#pragma once

#include <thrust/inner_product.h>
#include <thrust/system/cuda/execution_policy.h>

#include <scanlab/core/interface/word_count.hpp>
#include "stock.cuh"

namespace scanlab::detail {
namespace witness {

/// Lends Thrust its scratch from the pool, so that the peer is not timed on allocation.
struct pool_allocator {
  using value_type = char;
  scratch* lender;

  [[nodiscard]] char* allocate(std::ptrdiff_t bytes) const {
    return lender->take<char>(bytes).data();
  }
  void deallocate(char* /*bytes*/, std::size_t /*size*/) const {}
};

/// The inner product sees pairs of bytes, and so not a word at byte 0.
template <class Count>
__global__ void add_first_word_kernel(text_view text, Count later_words, Count* count) {
  *count = later_words + (text.starts_word(0) ? 1 : 0);
}

}  // namespace witness

template <class Count>
void count_words(const cub_counting<Count>& policy, text_view text, std::size_t* count) {
  if (text.size == 0) return write_zero(policy.stream(), count);
  scratch scratch(policy);
  witness::pool_allocator allocator{&scratch};
  const std::size_t later_words = thrust::inner_product(
      thrust::cuda::par(allocator).on(policy.stream()), text.bytes, text.bytes + text.size - 1,
      text.bytes + 1, std::size_t{0}, cuda::std::plus<>{}, starts_word{text.letters});
  launch(policy.stream(), {}, witness::add_first_word_kernel<std::size_t>, text, later_words,
         count);
}

}  // namespace scanlab::detail
