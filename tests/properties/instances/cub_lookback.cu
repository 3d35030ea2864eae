// The kernels on CUB's own look-back. It packs a status in three ways, by the size and kind of the
// item.
#include "optimized/fixup_cub_lookback.cuh"
#include "optimized/scan_cub_lookback.cuh"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/fixup.hpp"
#include "verify/algorithms/scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> cub_scans(
    list_of<i8_sum, i8_into_i32, i32_sum, f32_sum, f32_min, f64_into_i32, triples, intervals_4,
            intervals_8, intervals_16>{},
    cub_lookback);
const instantiate<fixup_call> cub_fixups(list_of<i32_sum, f32_sum, affine_maps>{}, cub_lookback);

}  // namespace
}  // namespace scanlab::testing
