// The reference and both naive scans, for every algebra.
#include "naive/scan.cuh"
#include "naive/scan_blelloch.cuh"
#include "reference_cpu/scan.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> naive_scans(every_algebra{}, cpu, naive, blelloch);

const instantiate<reverse_scan_call> naive_reverse_scans(list_of<i32_sum, affine_maps>{}, cpu,
                                                         naive, blelloch);
const instantiate<reverse_scan_call> reverse_weights(list_of<f32_sum>{}, cpu);

}  // namespace
}  // namespace scanlab::testing
