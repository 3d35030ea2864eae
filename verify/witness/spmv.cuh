// SpMV by stock cuSPARSE, on a GPU only. It checks nothing in the matrix. If the last rows are
// empty, the cuSPARSE of CUDA 13.0 may write a zero just past them, so give y a spare item.
#pragma once

#include <scanlab/core/interface/spmv.hpp>
#include "stock.cuh"

#if __has_include(<cusparse.h>)
#include "cusparse_library.hpp"

namespace scanlab::detail {
namespace witness {

template <class T>
constexpr cudaDataType value_type = sizeof(T) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;

template <class Index>
constexpr cusparseIndexType_t index_type =
    sizeof(Index) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;

template <class Count, class Offset, class Index, class T>
void cusparse_spmv(const cub_counting<Count>& policy, device_csr<Offset, Index, T> a,
                   device_span<const T> x, device_span<T> y) {
  const cusparseHandle_t handle = cusparse_handle();
  SCANLAB_CUSPARSE(cusparseSetStream, handle, policy.stream());
  // cuSPARSE refuses more entries than a matrix has places, which repeated columns can make. It
  // reads x only where an entry points, so it may be told of a wider matrix.
  const std::size_t width = std::max(x.size(), ceil_div(a.entries(), a.rows()));
  cusparseConstSpMatDescr_t matrix = nullptr;
  cusparseConstDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  const auto destroy = [&] {
    if (matrix) SCANLAB_CUSPARSE(cusparseDestroySpMat, matrix);
    if (in) SCANLAB_CUSPARSE(cusparseDestroyDnVec, in);
    if (out) SCANLAB_CUSPARSE(cusparseDestroyDnVec, out);
  };
  try {
    SCANLAB_CUSPARSE(cusparseCreateConstCsr, &matrix, a.rows(), width, a.entries(),
                     a.offsets.data(), a.columns.data(), a.values.data(), index_type<Offset>,
                     index_type<Index>, CUSPARSE_INDEX_BASE_ZERO, value_type<T>);
    SCANLAB_CUSPARSE(cusparseCreateConstDnVec, &in, width, x.data(), value_type<T>);
    SCANLAB_CUSPARSE(cusparseCreateDnVec, &out, y.size(), y.data(), value_type<T>);
    const T one = 1;
    const T zero = 0;
    std::size_t bytes = 0;
    SCANLAB_CUSPARSE(cusparseSpMV_bufferSize, handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                     matrix, in, &zero, out, value_type<T>, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
    scratch scratch(policy);
    SCANLAB_CUSPARSE(cusparseSpMV, handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in,
                     &zero, out, value_type<T>, CUSPARSE_SPMV_ALG_DEFAULT,
                     scratch.take<std::byte>(bytes).data());
  } catch (...) {
    destroy();
    throw;
  }
  destroy();
}

}  // namespace witness

template <class Count, class Offset, class Index, class T>
void multiply(const cub_counting<Count>& policy, device_csr<Offset, Index, T> a,
              device_span<const T> x, device_span<T> y) {
  if (sizeof(Offset) != sizeof(Index) || sizeof(Index) < 4) {
    throw unavailable_error(
        "cuSPARSE takes offsets and columns that are both 32-bit or both 64-bit");
  }
  if (y.empty()) return;
  if (a.entries() > 0) return witness::cusparse_spmv(policy, a, x, y);

  check_cuda(cudaMemsetAsync(y.data(), 0, y.size_bytes(), policy.stream()), "clearing y");
}

}  // namespace scanlab::detail

#else

namespace scanlab::detail {

template <class Count, class Offset, class Index, class T>
void multiply(const cub_counting<Count>&, device_csr<Offset, Index, T>, device_span<const T>,
              device_span<T>) {
  throw unavailable_error("this program was built without cuSPARSE's header");
}

}  // namespace scanlab::detail

#endif
