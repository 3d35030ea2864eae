// The stock libraries' kernels.
#include "cli/algorithms/calls.hpp"
#include "cli/kernels/instance.cuh"
#include "verify/witness/compact.cuh"
#include "verify/witness/reduce.cuh"
#include "verify/witness/reduce_by_key.cuh"
#include "verify/witness/run_length.cuh"
#include "verify/witness/scan.cuh"
#include "verify/witness/segmented_scan.cuh"
#include "verify/witness/spmv.cuh"

namespace scanlab::cli {

template struct instance<scan_call, method::cub>;
template struct instance<reduce_call, method::cub>;
template struct instance<inner_product_call, method::cub>;
template struct instance<segmented_scan_call, method::cub>;
template struct instance<compact_call, method::cub>;
template struct instance<run_length_call, method::cub>;
template struct instance<reduce_by_key_call, method::cub>;
template struct instance<spmv_call, method::cub>;

}  // namespace scanlab::cli
