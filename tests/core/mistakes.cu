// Mistakes that nvcc would let through, to give a wrong answer or a failed launch. With one of the
// macros below defined, this file must not compile.
#include <functional>

#include "core/interface/segments.hpp"

#ifdef UNNAMED_RETURN_TYPE
#include "naive/reduce.cuh"
#elif defined(LARGE_ITEM_ON_CUB) || defined(CUB_WITHOUT_HEADER)
#include "optimized/segmented_scan.cuh"
#endif
#ifdef WRONG_RANGES
#include <cuda/std/span>
#include <vector>

#include "naive/scan.cuh"
#include "reference_cpu/scan.hpp"
#endif
#ifdef EMPTY_WITHOUT_IDENTITY
#include "reference_cpu/segmented_reduce.hpp"
#endif
#ifdef LARGE_ITEM_ON_CUB
#include "optimized/cub_lookback.cuh"
#endif

namespace scanlab::testing {

#ifdef HOST_COMPARISON
__global__ void compare(
    detail::device_segments<int, detail::key_changes<std::equal_to<>, memory::device>> heads,
    bool* out) {
  *out = heads.is_head(heads.marks[0], heads.marks[1]);
}
#endif

#ifdef HOST_ADDITION
struct host_number {
  host_number operator+(host_number other) const { return {value + other.value}; }

  int value;
};

__global__ void add(host_number* items) { items[0] = plus{}(items[0], items[1]); }
#endif

#ifdef UNNAMED_RETURN_TYPE
void halve(device_span<int> in, device_span<int> out) {
  transform_reduce(naive, in, out, plus{}, [] __device__(int item) { return item * 0.5; });
}
#endif

#if defined(LARGE_ITEM_ON_CUB) || defined(CUB_WITHOUT_HEADER)
struct large {
  __device__ large operator+(large other) const { return other; }

  char bytes[81];
};

void add(device_span<int> keys, device_span<large> items) {
  inclusive_segmented_scan(cub_lookback, by_keys(keys), items, items);
}
#endif

#ifdef WRONG_RANGES
void scan_each(int* pointer, std::vector<int> on_host, cuda::std::span<int> on_device) {
  inclusive_scan(naive, pointer, on_device);
  inclusive_scan(naive, on_host, on_device);
  inclusive_scan(cpu, on_device, on_host);
  inclusive_scan(naive, on_device, cuda::std::span<const int>(on_device));
}
#endif

#ifdef EMPTY_WITHOUT_IDENTITY
void total(host_span<int> offsets, host_span<int> in, host_span<int> totals) {
  segmented_reduce(cpu, by_offsets(offsets), in, totals, std::bit_or<>{});
}
#endif

}  // namespace scanlab::testing
