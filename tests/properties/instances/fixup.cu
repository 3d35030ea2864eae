// Segment fix-up, by scan, by look-back and by atomics.
#include "naive/fixup.cuh"
#include "optimized/cub_lookback.cuh"
#include "optimized/fixup_atomics.cuh"
#include "reference_cpu/fixup.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/fixup.hpp"

namespace scanlab::testing {
namespace {

const instantiate<fixup_call> folds(list_of<i32_sum, i64_max, f32_sum, affine_maps, sealed_maps>{},
                                    cpu, naive, optimized, cub_lookback);
const instantiate<fixup_call> atomic_folds(list_of<i32_sum, i64_max, f32_sum>{}, atomics);

}  // namespace
}  // namespace scanlab::testing
