// Scan, reduce and recurrence down columns. Each algebra reaches a path of its own.
#include "naive/column_scan.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/column_scan.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/column_scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_by_columns_call> column_scans(list_of<i32_sum, sealed_maps>{}, cpu, naive,
                                                     optimized, cub_lookback);
const instantiate<scan_by_columns_call> byte_column_scans(list_of<i8_sum>{}, cpu, optimized,
                                                          cub_lookback);
const instantiate<scan_by_columns_call> more_column_scans(
    list_of<i8_into_i32, f32_sum, triples, kilobytes, intervals_8>{}, cpu, optimized);
const instantiate<reverse_scan_by_columns_call> upward_scans(list_of<i8_sum, affine_maps>{}, cpu,
                                                             optimized);

// The reduce is the same kernel under both policies.
const instantiate<reduce_by_columns_call> column_totals(list_of<i32_sum, sealed_maps>{}, cpu, naive,
                                                        optimized);
const instantiate<reduce_by_columns_call> wide_column_totals(list_of<i8_into_i32>{}, cpu, optimized,
                                                             cub_lookback);
const instantiate<reduce_by_columns_call> more_column_totals(list_of<f32_sum, kilobytes>{}, cpu,
                                                             optimized);

const instantiate<recurrence_by_columns_call> column_recurrences(list_of<i32_sum>{}, cpu, naive,
                                                                 optimized);
const instantiate<reverse_recurrence_by_columns_call> upward_recurrences(list_of<f32_sum>{}, cpu,
                                                                         optimized);

}  // namespace
}  // namespace scanlab::testing
