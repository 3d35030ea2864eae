// Word count as one inner product: of the text shifted right by one byte with the text, where
// "times" says whether the pair starts a word.
//
// Work O(n), depth O(log n). The idea is the word count among Thrust's examples.
#pragma once

#include "../core/copy.hpp"
#include "../core/interface/word_count.hpp"
#include "reduce.cuh"

namespace scanlab::detail {

inline void count_words(const naive_policy& policy, text_view text, std::size_t* count) {
  if (text.size == 0) return write_zero(policy.stream(), count);

  // Shift. The space that comes in lets a word start at byte 0.
  const device_span<const char> bytes(text.bytes, text.size);
  scratch scratch(policy);
  const device_span<char> shifted = scratch.take<char>(text.size);
  check_cuda(cudaMemsetAsync(shifted.data(), ' ', 1, policy.stream()), "shifting the text");
  copy_on(policy.stream(), bytes, shifted.subspan(1, text.size - 1));

  // Reduce.
  scanlab::inner_product(policy, shifted, bytes, device_span<std::size_t>(count, 1), plus{},
                         starts_word{text.letters});
}

}  // namespace scanlab::detail
