// The scan family as plain functions from arrays to arrays, for laws to be written in. `who` may be
// a policy, and an array a std::vector. Each call also checks that nothing else was written.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>

#include "tests/properties/kit/equivalence.hpp"
#include "tests/properties/kit/outcome.hpp"

namespace scanlab::testing {

inline constexpr number infinity = std::numeric_limits<number>::infinity();
inline constexpr number nan = std::numeric_limits<number>::quiet_NaN();

inline fault_message fault_at(data_fault kind, std::size_t index) {
  return data_error(kind, index).what();
}

struct scan_options {
  std::optional<items> init;
  bool exclusive = false;  ///< Needs `init`.
  bool in_place = false;
};

scan_options choose_scan_options(trial& trial);

items scan(const runner& who, const items& in, const scan_options& how = {});
items scan_by_flags(const runner& who, const items& flags, const items& in,
                    const scan_options& how = {});
items scan_by_keys(const runner& who, const items& keys, const items& in,
                   const scan_options& how = {});

items scan_by_rows(const runner& who, std::size_t width, const items& in,
                   const scan_options& how = {});
outcome scan_by_offsets(const runner& who, const numbers& offsets, const items& in,
                        const scan_options& how = {});

/// `in`, from its last item to its first.
items flipped(const items& in);

/// These store `in` flipped, pass it `reversed`, and flip the result back. So they should give what
/// the forward calls give.
items reverse_scan(const runner& who, const items& in, const scan_options& how = {});
items reverse_scan_by_rows(const runner& who, std::size_t width, const items& in,
                           const scan_options& how = {});
items reverse_scan_by_keys(const runner& who, const items& keys, const items& in,
                           const scan_options& how = {});

/// As many whole rows as the case's length holds, which may be none.
struct row_shape {
  std::size_t width;
  std::size_t length;
};

/// A width of 1, a prime, a tile or one off it, any other, or the whole length.
row_shape choose_row_shape(trial& trial);

/// Segments and items add up to the case's length, and its marks say where segments end.
numbers choose_offsets(trial& trial);

/// The same offsets, of which one or two have been replaced, and are probably wrong.
numbers spoilt(trial& trial, numbers offsets);

items reduce_by_rows(const runner& who, std::size_t width, const items& in,
                     const std::optional<items>& init = {});
outcome reduce_by_offsets(const runner& who, const numbers& offsets, const items& in,
                          const std::optional<items>& init = {});

struct recurrence_options {
  std::optional<items> init;
  std::optional<std::size_t> over = {};  ///< x takes the place of a, which is 0, or of b.
};

items recurrence(const runner& who, std::size_t width, const items& a, const items& b,
                 const recurrence_options& how = {});
items reverse_recurrence(const runner& who, std::size_t width, const items& a, const items& b,
                         const recurrence_options& how = {});

items reduce(const runner& who, const items& in, const std::optional<items>& init = {});
items transform_reduce(const runner& who, const items& in, const std::optional<items>& init = {});
items inner_product(const runner& who, const items& a, const items& b,
                    const std::optional<items>& init = {});

/// The length of an output, if it is not the input's.
using maybe_room = std::optional<std::size_t>;

/// These keep the odd items.
outcome compact(const runner& who, const items& in, maybe_room size = {}, bool in_place = false);
outcome partition(const runner& who, const items& in, std::size_t kept_room, std::size_t rest_room);

outcome run_length(const runner& who, const items& in, maybe_room size = {});
outcome reduce_by_key(const runner& who, const items& keys, const items& values,
                      maybe_room size = {});

outcome fixup(const runner& who, const items& rows, const items& partials, const items& y);

/// Runs of equal rows that change at the case's marks. No row comes back, and some are left out.
struct fixup_rows {
  numbers rows;
  std::size_t y_size;
};

fixup_rows choose_rows(trial& trial);

/// Where a sparse matrix has its entries, in CSR form.
struct sparsity {
  numbers offsets;
  numbers columns;
  std::size_t width;
};

/// Its offsets are those of `choose_offsets`.
sparsity choose_sparsity(trial& trial);

outcome spmv(const runner& who, const sparsity& a, const items& values, const items& x);

}  // namespace scanlab::testing
