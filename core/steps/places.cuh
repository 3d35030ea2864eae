// The places 0, 1, 2 and so on: what a sort carries along to say where each item came from.
// Afterwards, the items are taken by their sorted places.
#pragma once

#include <cstddef>

#include "../copy.hpp"
#include "../gpu_policy.hpp"
#include "../interface/sort.hpp"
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

template <class Keys, class Out, class Order>
__global__ void rank_kernel(Keys keys, Out out, Order order) {
  const std::size_t i = grid_index();
  if (i >= keys.size()) return;
  out.keys[i] = order(keys[i]);
  out.values[i] = static_cast<typename Out::value>(i);
}

/// Each key's rank beside its place, in scratch. These pairs sort as the keys do, and are small.
template <class Place, class Keys, class Order>
auto ranks_and_places(scratch& scratch, Keys keys, Order order) {
  using Rank = rank_t<Order, item_t<Keys>>;
  using Out = device_pairs<Rank, Place>;
  const Out out{scratch.take<Rank>(keys.size()), scratch.take<Place>(keys.size())};
  launch(scratch.stream(), thread_per_item(keys.size()), rank_kernel<Keys, Out, Order>, keys, out,
         order);
  return out;
}

template <class T, class Out>
__global__ void copy_kernel(const T* in, Out out) {
  const std::size_t i = grid_index();
  if (i < out.size()) out[i] = convert_for<Out>(in[i]);
}

/// Fills any view from the start of an array.
template <class T, class Out>
void copy_to(cudaStream_t stream, device_span<T> in, Out out) {
  if constexpr (std::same_as<Out, device_span<T>>) {
    copy_on(stream, in, out);
  } else {
    launch(stream, thread_per_item(out.size()), copy_kernel<T, Out>, in.data(), out);
  }
}

template <class In, class Place, class Out>
__global__ void take_kernel(In in, const Place* order, Out out) {
  const std::size_t i = grid_index();
  if (i < out.size()) out[i] = in[static_cast<std::size_t>(order[i])];
}

/// out[i] = in[order[i]], where the two do not overlap.
template <class In, class Place, class Out>
void take_apart(cudaStream_t stream, In in, const Place* order, Out out) {
  launch(stream, thread_per_item(out.size()), take_kernel<In, Place, Out>, in, order, out);
}

/// The same, also in place.
template <class Tier, class T, class Place>
void take(const gpu_policy<Tier>& policy, device_span<const T> in, const Place* order,
          device_span<T> out) {
  scratch scratch(policy);
  const device_span<T> to = in_place(in, out) ? scratch.take<T>(out.size()) : out;
  take_apart(policy.stream(), in, order, to);
  copy_on(policy.stream(), to, out);
}

/// Scratch for as many keys and values as `in` has.
template <class In>
device_pairs<typename In::key, typename In::value> spare_for(scratch& scratch, const In& in) {
  return {scratch.take<typename In::key>(in.keys.size()),
          scratch.take<typename In::value>(in.values.size())};
}

/// `take` for pairs. The values may be made from the keys, so both are read before any is written.
template <class Tier, class In, class Place, class Out>
void take_pairs(const gpu_policy<Tier>& policy, In in, const Place* order, Out out) {
  const auto take_into = [&](auto to) {
    take_apart(policy.stream(), in.keys, order, to.keys);
    if constexpr (has_values<typename In::value>)
      take_apart(policy.stream(), in.values, order, to.values);
  };
  if (!may_overwrite(in, out)) return take_into(out);
  scratch scratch(policy);
  const auto spare = spare_for(scratch, in);
  take_into(spare);
  copy_to(policy.stream(), spare.keys, out.keys);
  copy_to(policy.stream(), spare.values, out.values);
}

}  // namespace scanlab::detail
