// The stock library's sorts.
#include "cli/algorithms/sort.hpp"
#include "cli/kernels/instance.cuh"
#include "verify/witness/sort.cuh"
#include "verify/witness/sort_records.cuh"
#include "verify/witness/top_k.cuh"

namespace scanlab::cli {

template struct instance<sort_call, method::cub>;
template struct instance<sort_lines_call, method::cub>;
template struct instance<top_k_call, method::cub>;

}  // namespace scanlab::cli
