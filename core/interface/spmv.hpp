// The product of a sparse matrix, in compressed sparse row (CSR) form, and a dense vector.
//
//   | 5 0 2 |     offsets   0 2 2 3     row r holds entries offsets[r] to offsets[r + 1] - 1
//   | 0 0 0 |     columns   0 2 1
//   | 0 7 0 |     values    5 2 7
#pragma once

#include <concepts>
#include <cstddef>

#include "fixup.hpp"

namespace scanlab {

/// Made by `csr`. It refers to the three ranges and does not own them.
template <std::integral Offset, std::integral Index, std::floating_point T, memory Memory>
struct csr_matrix {
  span<const Offset, Memory> offsets;  ///< One more than there are rows.
  span<const Index, Memory> columns;
  span<const T, Memory> values;

  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t rows() const { return offsets.size() - 1; }
  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t entries() const { return values.size(); }
};

template <detail::array_range Offsets, detail::array_range Columns, detail::array_range Values>
auto csr(const Offsets& offsets, const Columns& columns, const Values& values) {
  return csr_matrix<detail::item_t<Offsets>, detail::item_t<Columns>, detail::item_t<Values>,
                    detail::view_t<Values>::where>{
      detail::const_view(offsets), detail::const_view(columns), detail::const_view(values)};
}

namespace detail {

template <class Offset, class Index, class T>
using host_csr = csr_matrix<Offset, Index, T, memory::host>;

template <class Offset, class Index, class T>
using device_csr = csr_matrix<Offset, Index, T, memory::device>;

}  // namespace detail

/// y = A x. A matrix has as many columns as `x` has items.
///
/// The faults are `bad_row_offset` and `column_out_of_range`. After either, what `y` holds is
/// unspecified, but nothing outside the arguments was read or written.
template <execution_policy Policy, class Offset, class Index, class T, detail::input<Policy> X,
          detail::output<Policy> Y>
  requires detail::array_range<X> && detail::array_range<Y> && std::same_as<detail::item_t<X>, T> &&
           std::same_as<detail::item_t<Y>, T>
void spmv(const Policy& policy, csr_matrix<Offset, Index, T, Policy::where> a, const X& x, Y&& y) {
  const detail::argument offsets{"the array of offsets", a.offsets};
  const detail::argument columns{"the columns", a.columns};
  const detail::argument values{"the values", a.values};
  detail::require_room(offsets, 1);
  detail::require_same_length(columns, values);
  detail::require_room({"the output", detail::view(y)}, a.rows());
  const auto out = detail::view(y).first(a.rows());
  detail::require_apart({"the output", out},
                        {offsets, columns, values, {"the vector", detail::view(x)}});
  multiply(policy, a, detail::const_view(x), out);
}

}  // namespace scanlab
