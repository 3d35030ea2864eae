// SpMV in float with 32-bit indices, and in double with 64-bit ones.
#include "naive/spmv.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/spmv.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/spmv.hpp"

namespace scanlab::testing {
namespace {

const instantiate<spmv_call> matrix_products(list_of<f32_sum, f64_sum>{}, cpu, naive, optimized,
                                             cub_lookback);

}  // namespace
}  // namespace scanlab::testing
