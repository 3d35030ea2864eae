// The optimized scan, for every algebra.
#include "optimized/scan.cuh"
#include "verify/algorithms/scan.hpp"
#include "tests/properties/kit/instance.hpp"

namespace scanlab::testing {
namespace {

const instantiate<scan_call> optimized_scans(every_algebra{}, optimized);

}  // namespace
}  // namespace scanlab::testing
