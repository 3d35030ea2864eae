// Segmented scans, by flags, keys, rows and offsets.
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

const instantiate<reverse_scan_by_keys_call> keyed_reversed(list_of<i32_sum>{}, naive, optimized);

const instantiate<scan_by_rows_call> rows(list_of<i32_sum, sealed_maps>{}, cpu, naive, optimized,
                                          cub_lookback);
const instantiate<scan_by_rows_call> more_rows(list_of<i8_sum, f16_sum, f32_sum>{}, cpu, optimized);
const instantiate<reverse_scan_by_rows_call> rows_reversed(list_of<f32_sum>{}, cpu, naive,
                                                           optimized);

const instantiate<scan_by_offsets_call> offset(list_of<i32_sum, sealed_maps>{}, cpu, naive,
                                               optimized);
const instantiate<scan_by_offsets_call> more_offset(list_of<i8_by_i64, f32_sum>{}, cpu, optimized);
const instantiate<scan_by_offsets_call> cub_offset(list_of<i32_sum>{}, cub_lookback);

}  // namespace
}  // namespace scanlab::testing
