// Segmented reduce by stock cub::DeviceSegmentedReduce, which gives a block to each segment. It
// reorders operands, always wants a value to start from, and trusts its offsets.
#pragma once

#include <cub/device/device_segmented_reduce.cuh>

#include <scanlab/core/interface/segmented_reduce.hpp>
#include "stock.cuh"

namespace scanlab::detail {
namespace witness {

template <class Index>
struct start_of_row {
  Index width;
  __host__ __device__ Index operator()(std::size_t row) const { return row * width; }
};

}  // namespace witness

template <class Count, class Segments, class In, class Out, class Op, class Acc>
void reduce_segments(const cub_counting<Count>& policy, Segments segments, In in, Out totals, Op op,
                     maybe<Acc> init) {
  init = total_of_nothing(op, init);
  if (!init) throw unavailable_error("the cub witness needs an initial value or an identity");
  const auto starts = [&] {
    if constexpr (of_offsets<Segments>) {
      return witness::start_of(segments.offsets);
    } else {
      using Index = decltype(witness::count_as<Count, item_t<In>>(in.size()));
      witness::count_as<Count, item_t<In>>(in.size());  // Throws if a place would not fit.
      return witness::items_from(witness::start_of_row<Index>{static_cast<Index>(segments.width)});
    }
  }();
  const int count = witness::count_as<int>(totals.size());
  witness::run(policy, [&](void* scratch, std::size_t& bytes) {
    return ::cub::DeviceSegmentedReduce::Reduce(
        scratch, bytes, witness::items_as<Acc>(in), witness::start_of(totals), count, starts,
        starts + 1, witness::stock<Acc>(op), *init, policy.stream());
  });
}

}  // namespace scanlab::detail
