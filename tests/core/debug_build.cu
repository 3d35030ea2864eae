// SpMV limits its registers, and must still link when built with -G.
#include "optimized/spmv.cuh"

void multiply(scanlab::device_span<const int> offsets, scanlab::device_span<const int> columns,
              scanlab::device_span<const double> values, scanlab::device_span<const double> x,
              scanlab::device_span<double> y) {
  scanlab::spmv(scanlab::optimized, scanlab::csr(offsets, columns, values), x, y);
}
