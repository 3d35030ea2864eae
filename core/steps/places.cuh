// The places 0, 1, 2 and so on: what a sort carries along to say where each item came from.
// Afterwards, the items are taken by their sorted places.
#pragma once

#include <cstddef>

#include "../copy.hpp"
#include "../gpu_policy.hpp"
#include "../interface/arguments.hpp"
#include "../launch.cuh"

namespace scanlab::detail {

template <class Place>
__global__ void number_places_kernel(device_span<Place> places) {
  const std::size_t i = grid_index();
  if (i < places.size()) places[i] = static_cast<Place>(i);
}

template <class Place = std::size_t>
device_span<Place> all_places(cudaStream_t stream, scratch& scratch, std::size_t count) {
  const device_span<Place> places = scratch.take<Place>(count);
  launch(stream, thread_per_item(count), number_places_kernel<Place>, places);
  return places;
}

template <class T, class Place>
__global__ void take_kernel(const T* in, const Place* order, device_span<T> out) {
  const std::size_t i = grid_index();
  if (i < out.size()) out[i] = in[static_cast<std::size_t>(order[i])];
}

/// out[i] = in[order[i]], also in place.
template <class Tier, class T, class Place>
void take(const gpu_policy<Tier>& policy, device_span<const T> in, const Place* order,
          device_span<T> out) {
  scratch scratch(policy);
  const device_span<T> to = in_place(in, out) ? scratch.take<T>(out.size()) : out;
  launch(policy.stream(), thread_per_item(out.size()), take_kernel<T, Place>, in.data(), order, to);
  copy_on(policy.stream(), to, out);
}

}  // namespace scanlab::detail
