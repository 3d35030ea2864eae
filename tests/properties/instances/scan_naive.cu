// The reference and both naive scans, for every algebra.
#include "naive/scan.cuh"
#include "naive/scan_blelloch.cuh"
#include "reference_cpu/scan.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> naive_scans(every_algebra{}, cpu, naive, blelloch);

}  // namespace
}  // namespace scanlab::testing
