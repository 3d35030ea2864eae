// The optimized scan, for every algebra, and on CUB's look-back, for each way to pack a status.
#include "optimized/cub_lookback.cuh"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> optimized_scans(every_algebra{}, optimized);
const instantiate<scan_call> cub_scans(
    list_of<i8_sum, i8_into_i32, i32_sum, f32_sum, f32_min, f64_into_i32, triples, sealed_maps,
            intervals_4, intervals_8, intervals_16>{},
    cub_lookback);

// Each size of item turns a vector round in its own way, and triples move one at a time.
const instantiate<reverse_scan_call> reverse_scans(
    list_of<i8_sum, f16_sum, i32_sum, f32_sum, affine_maps, matrices, triples>{}, optimized);
const instantiate<reverse_scan_call> cub_reverse_scans(list_of<affine_maps>{}, cub_lookback);

}  // namespace
}  // namespace scanlab::testing
