// The optimized scan, for every algebra.
#include "optimized/scan.cuh"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/scan.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> optimized_scans(every_algebra{}, optimized);

}  // namespace
}  // namespace scanlab::testing
