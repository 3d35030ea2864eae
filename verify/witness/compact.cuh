// Compaction by stock cub::DeviceSelect. CUB's own partition reverses the rest, so a stable one is
// two selections.
#pragma once

#include <cub/device/device_select.cuh>

#include <scanlab/core/interface/compact.hpp>
#include "stock.cuh"

namespace scanlab::detail {
namespace witness {

template <class Keep>
struct selects {
  Keep keep;
  bool wanted;

  template <class T>
  __device__ bool operator()(const T& item) const {
    return static_cast<bool>(keep(item)) == wanted;
  }
};

}  // namespace witness

template <class Count, class T, class Keep>
void split(const cub_counting<Count>& policy, device_span<const T> in, device_span<T> kept,
           maybe<device_span<T>> rest, std::size_t* count, Keep keep) {
  if (in.empty()) return write_zero(policy.stream(), count);
  if (in_place(in, kept)) throw unavailable_error("the cub witness does not compact in place");
  witness::require_worst_case(kept.size(), in.size());
  if (rest) witness::require_worst_case(rest->size(), in.size());
  const auto select = [&](T* out, bool wanted) {
    witness::run(policy, [&](void* scratch, std::size_t& bytes) {
      return ::cub::DeviceSelect::If(scratch, bytes, in.data(), out, count, in.size(),
                                     witness::selects<Keep>{keep, wanted}, policy.stream());
    });
  };
  if (rest) select(rest->data(), false);
  select(kept.data(), true);
}

}  // namespace scanlab::detail
