// The mean of each row is its total over its length, and one row is empty.
#include "example.cuh"

namespace faults::mean_of_empty_row {

constexpr int rows = 3;

template <bool Mended>
__global__ void row_means(const int* totals_and_lengths, int* means) {
  const int total = totals_and_lengths[2 * threadIdx.x];
  const int length = totals_and_lengths[2 * threadIdx.x + 1];
  means[threadIdx.x] = Mended && length == 0 ? 0 : total / length;  // <- division-by-zero
}

template <bool Mended>
bool run() {
  return gives(row_means<Mended>, {.threads = rows}, {12, 4, 0, 0, 10, 2}, {3, 0, 5});
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::mean_of_empty_row
