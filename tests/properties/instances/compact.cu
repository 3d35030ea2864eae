// Compaction and partition.
#include "naive/compact.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/compact.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/compact.hpp"

namespace scanlab::testing {
namespace {

const instantiate<compact_call> compactions(
    list_of<i8_sum, i32_sum, triples, sealed_maps, kilobytes>{}, cpu, naive, optimized,
    cub_lookback);

}  // namespace
}  // namespace scanlab::testing
