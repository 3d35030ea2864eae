// Retraces an algorithm's arithmetic in a wider type, to judge the results that the tiers gave.
//
// It answers two questions: did an integer wrap, and is a float as close to the truth as its order
// of summation guarantees?
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "cli/io/row_origins.hpp"
#include "cli/solve/fold.hpp"
#include "verify/algorithms/parts/rounding.hpp"

namespace scanlab::cli {

struct float_limits {
  wide roundoff;  ///< The largest relative error of one operation.
  wide largest;
  wide smallest_normal;
  wide smallest;
};

const float_limits& limits_of(number_type floating);

/// What is known of one result from the terms that went into it.
struct wide_fold {
  wide value = 0;
  std::size_t terms = 0;
  // Bounds on the size of a partial result in any order, from the finite terms that are not zero.
  wide sum_of_sizes = 0;
  wide largest_product = 1;
  wide smallest_product = 1;
  // Of a recurrence, whose terms are multiplied by each later factor.
  wide product_error = 0;  ///< The most by which that leaves the result off, in any order.
  wide largest_sum = 0;    ///< Of the sizes, at any item so far.
  /// Of integers: the first row of the input at which a term or the total did not fit.
  std::optional<std::size_t> overflow_row;
};

/// An algorithm tells it which terms make each result.
class auditor {
 public:
  using judge = std::function<void(std::size_t place, const wide_fold&)>;

  auditor(const fold& chosen, judge verdict);

  /// Begins again from the initial value, if there is one.
  void restart();
  /// The term of the input's next row, or of the row that is named.
  void add(wide term) { add(term, next_row_++); }
  void add(wide term, std::size_t row);
  /// The terms so far make the result at `place`. Restarts.
  void yield(std::size_t place);
  /// One step of a scan: adds the term, and makes the result at `place`.
  void scan(wide term, std::size_t place, bool exclusive);
  /// One step of a recurrence: the result at `place` is `factor` times the last one, plus `term`.
  void recur(wide factor, wide term, std::size_t place);

 private:
  fold chosen_;
  chosen_operator op_;
  judge verdict_;
  wide least_;
  wide most_;
  float_limits limits_;
  std::size_t next_row_ = 0;
  wide_fold so_far_;
};

using retracer = std::function<void(const std::vector<column>& inputs, auditor&)>;

struct audit {
  fold chosen;
  retracer retrace;
  /// If these are given, an integer result that wrapped is refused, at the line that they name.
  std::optional<row_origins> must_fit;
  tile_limits tiles = {};
};

/// Is `place` the last of its run of equal keys?
bool ends_run(const column& keys, std::size_t place);

}  // namespace scanlab::cli
