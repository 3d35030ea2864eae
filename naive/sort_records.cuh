// Record sort by a bitonic network over the records' places (Batcher, "Sorting Networks and Their
// Applications", 1968), a launch for each layer.
//
// Work O(n log^2 n) comparisons, depth O(log^2 n). A network is not stable, so a tie goes to the
// earlier place. Every comparator here puts its lesser record first, so the records that a length
// lacks to be a power of two can be thought of as greatest, and never move.
#pragma once

#include "../core/interface/sort_records.hpp"
#include "../core/steps/places.cuh"
#include "../core/steps/record_steps.cuh"

namespace scanlab::detail {
namespace naive {

template <class Less>
__global__ void compare_exchange_kernel(device_records in, std::size_t* order, std::size_t mask,
                                        Less less) {
  const std::size_t i = grid_index();
  const std::size_t partner = i ^ mask;
  if (partner < i || partner >= in.size()) return;
  const std::size_t left = order[i];
  const std::size_t right = order[partner];
  const bool in_order =
      left < right ? !less(in.key(right), in.key(left)) : less(in.key(left), in.key(right));
  if (in_order) return;
  order[i] = right;
  order[partner] = left;
}

}  // namespace naive

template <class Less>
void sort_index(const naive_policy& policy, device_records in, device_span<record> out, Less less) {
  using namespace naive;
  scratch scratch(policy);
  std::size_t* order = all_places(policy.stream(), scratch, in.size()).data();
  const auto layer = [&](std::size_t mask) {
    launch(policy.stream(), thread_per_item(in.size()), compare_exchange_kernel<Less>, in, order,
           mask, less);
  };
  for (std::size_t sorted = 1; sorted < in.size(); sorted *= 2) {
    layer(2 * sorted - 1);  // Each sorted run against the mirror image of its neighbour.
    for (std::size_t distance = sorted / 2; distance > 0; distance /= 2) layer(distance);
  }
  take(policy, in.index, order, out);
}

}  // namespace scanlab::detail
