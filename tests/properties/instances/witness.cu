// The stock libraries. They are slow to compile, so each algorithm has them for one algebra.
#include "tests/properties/instances/calls.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/witness/compact.cuh"
#include "verify/witness/reduce.cuh"
#include "verify/witness/reduce_by_key.cuh"
#include "verify/witness/run_length.cuh"
#include "verify/witness/scan.cuh"
#include "verify/witness/segmented_scan.cuh"
#include "verify/witness/spmv.cuh"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> scans(algebras<i32_sum>{}, cub);
const instantiate<scan_by_keys_call> segmented_scans(algebras<i32_sum>{}, cub);
const instantiate<reduce_call> reductions(algebras<i32_sum>{}, cub);
const instantiate<compact_call> compactions(algebras<i32_sum>{}, cub);
const instantiate<run_length_call> encodings(algebras<i32_sum>{}, cub);
const instantiate<reduce_by_key_call> keyed_reductions(algebras<i32_sum>{}, cub);
const instantiate<spmv_call> products(algebras<f32_sum, f64_sum>{}, cub);

}  // namespace
}  // namespace scanlab::testing
