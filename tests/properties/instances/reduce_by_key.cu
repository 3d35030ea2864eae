// Reduce-by-key.
#include "naive/reduce_by_key.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/reduce_by_key.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/reduce_by_key.hpp"

namespace scanlab::testing {
namespace {

const instantiate<reduce_by_key_call> keyed_reductions(
    list_of<i8_sum, i32_sum, f64_sum, f64_into_i32, triples, sealed_maps>{}, cpu, naive, optimized,
    cub_lookback);

}  // namespace
}  // namespace scanlab::testing
