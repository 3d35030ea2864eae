// From offsets to a bit for each item, set at the heads, in any GPU tier.
//
//   offsets   0 3 4 4 6
//   bits      1 0 0 1 1 0
//
// A thread for each offset sets one bit. So the work is the same for every thread, however long or
// short the segments are, and a kernel that reads the bits never meets a wrong offset.
#pragma once

#include <cstddef>

#include "../gpu_policy.hpp"
#include "../interface/segments.hpp"
#include "../launch.cuh"

namespace scanlab::detail {

struct head_bits {
  using word = unsigned long long;
  static constexpr int word_bits = 64;

  word* words;  ///< With one to spare, so that `from` may read past the last item.

  /// The bits of item i and of the 63 items after it.
  [[nodiscard]] __device__ word from(std::size_t i) const {
    const word* pair = words + i / word_bits;
    const int shift = i % word_bits;
    return shift == 0 ? pair[0] : pair[0] >> shift | pair[1] << (word_bits - shift);
  }
};

template <class Offsets>
__global__ void mark_heads_kernel(Offsets offsets, std::size_t items, head_bits heads,
                                  fault_word faults) {
  const std::size_t i = grid_index();
  if (i >= offsets.size()) return;
  if (!offset_is_valid(offsets, i, items)) faults.report(data_fault::bad_row_offset, i);
  // Item 0 is a head whatever the first offset says, for a scan must start somewhere.
  const auto head = i == 0 ? 0 : convert<std::size_t>(offsets[i]);
  if (head >= items) return;
  atomicOr(heads.words + head / head_bits::word_bits,
           head_bits::word{1} << head % head_bits::word_bits);
}

/// The segments of `items` items, in the form that a scan's kernel reads. Only offsets need work.
template <class Segments>
auto find_heads(scratch& scratch, const Segments& cut, std::size_t items) {
  if constexpr (of_offsets<Segments>) {
    const head_bits heads{
        scratch.take_zeroed<head_bits::word>(items / head_bits::word_bits + 2).data()};
    launch(scratch.stream(), thread_per_item(cut.offsets.size()),
           mark_heads_kernel<decltype(cut.offsets)>, cut.offsets, items, heads, scratch.faults());
    return heads;
  } else {
    return cut;
  }
}

}  // namespace scanlab::detail
