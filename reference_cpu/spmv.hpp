// Sparse matrix-vector product, as its definition: a sum of products for each row.
//
// Work O(rows + entries), depth the same.
#pragma once

#include <cstddef>

#include "../core/interface/spmv.hpp"
#include "offsets.hpp"
#include "precision.hpp"

namespace scanlab::detail {

template <class Offset, class Index, class T>
void multiply(cpu_policy /*policy*/, host_csr<Offset, Index, T> a, host_span<const T> x,
              host_span<T> y) {
  check_offsets(a.offsets, a.entries());
  for (std::size_t row = 0; row < a.rows(); ++row) {
    precise_t<T, plus> total = 0;
    for (Offset i = a.offsets[row]; i < a.offsets[row + 1]; ++i) {
      if (!in_range(a.columns[i], x.size())) throw data_error(data_fault::column_out_of_range, i);
      total += convert<precise_t<T, plus>>(a.values[i]) * x[a.columns[i]];
    }
    y[row] = convert<T>(total);
  }
}

}  // namespace scanlab::detail
