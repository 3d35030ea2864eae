// Run-length encoding of bytes, floats and 64-bit integers.
#include "naive/run_length.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/run_length.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/run_length.hpp"

namespace scanlab::testing {
namespace {

const instantiate<run_length_call> encodings(list_of<i8_into_i32, i32_sum, f64_into_i32, i64_max>{},
                                             cpu, naive, optimized, cub_lookback);

}  // namespace
}  // namespace scanlab::testing
