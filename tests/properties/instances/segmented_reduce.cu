// Segmented reduce, by rows and by offsets.
#include "naive/segmented_reduce.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/segmented_reduce.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/segmented_reduce.hpp"

namespace scanlab::testing {
namespace {

const instantiate<reduce_by_rows_call> row_totals(list_of<i32_sum, sealed_maps>{}, cpu, naive,
                                                  optimized, cub_lookback);
const instantiate<reduce_by_rows_call> more_row_totals(list_of<i8_sum, i8_into_i32, f16_sum>{}, cpu,
                                                       optimized);
const instantiate<reduce_by_offsets_call> offset_totals(list_of<i32_sum, sealed_maps>{}, cpu, naive,
                                                        optimized, cub_lookback);
const instantiate<reduce_by_offsets_call> more_offset_totals(
    list_of<i8_by_i64, f32_sum, kilobytes>{}, cpu, optimized);

}  // namespace
}  // namespace scanlab::testing
