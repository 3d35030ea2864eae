// Segmented scans, by flags and by keys.
#include "naive/segmented_scan.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/segmented_scan.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/segmented_scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_by_flags_call> flagged(list_of<i32_sum, f32_sum, matrices, sealed_maps>{},
                                              cpu, naive, optimized, cub_lookback);
const instantiate<scan_by_flags_call> flagged_large(list_of<kilobytes>{}, cpu, naive, optimized);
const instantiate<scan_by_keys_call> keyed(list_of<i8_sum, i32_sum, f64_into_i32, triples>{}, cpu,
                                           naive, optimized, cub_lookback);

}  // namespace
}  // namespace scanlab::testing
