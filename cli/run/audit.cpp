#include "cli/run/audit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace scanlab::cli {
namespace {

template <class T>
constexpr float_limits limits_in{roundoff_of<T>, std::numeric_limits<T>::max(),
                                 std::numeric_limits<T>::min(),
                                 std::numeric_limits<T>::denorm_min()};

}  // namespace

const float_limits& limits_of(number_type floating) {
  return floating == number_type::f32 ? limits_in<float> : limits_in<double>;
}

auditor::auditor(const fold& chosen, judge verdict)
    : chosen_(chosen),
      op_(operator_of(chosen)),
      verdict_(std::move(verdict)),
      least_(widen(identity_of(operation::max, chosen.type))),
      most_(widen(identity_of(operation::min, chosen.type))),
      limits_(limits_of(chosen.type)) {
  restart();
}

void auditor::restart() {
  so_far_ = {};
  if (chosen_.init) add(widen(*chosen_.init), next_row_);
}

void auditor::add(wide term, std::size_t row) {
  so_far_.value = so_far_.terms == 0 ? term : op_.apply(so_far_.value, term);
  ++so_far_.terms;
  const auto is_outside = [&](wide value) { return value < least_ || value > most_; };
  if (!so_far_.overflow_row && (is_outside(so_far_.value) || is_outside(term))) {
    so_far_.overflow_row = row;
  }
  if (!op_.type.floating || !std::isfinite(term) || term == 0) return;
  const wide size = std::abs(term);
  if (chosen_.op == operation::product) {
    (size > 1 ? so_far_.largest_product : so_far_.smallest_product) *= size;
  } else {
    so_far_.sum_of_sizes += size;
  }
}

void auditor::yield(std::size_t place) {
  verdict_(place, so_far_);
  restart();
}

void auditor::scan(wide term, std::size_t place, bool exclusive) {
  if (exclusive) verdict_(place, so_far_);
  add(term, place);
  if (!exclusive) verdict_(place, so_far_);
}

void auditor::recur(wide factor, wide term, std::size_t place) {
  // A factor of 0 cuts off all that came before it, even a NaN.
  if (factor == 0) so_far_ = {};
  const wide size = std::abs(factor);
  const wide carried = factor * so_far_.value;
  so_far_.value = carried + term;
  so_far_.sum_of_sizes = size * so_far_.sum_of_sizes + std::abs(term);
  so_far_.largest_sum = std::max(so_far_.largest_sum, so_far_.sum_of_sizes);
  ++so_far_.terms;
  if (!so_far_.overflow_row && (so_far_.value < least_ || so_far_.value > most_)) {
    so_far_.overflow_row = place;
  }
  so_far_.product_error = detail::described::product_error_after(
      so_far_.product_error, size, so_far_.sum_of_sizes, limits_.roundoff, limits_.smallest);
  verdict_(place, so_far_);
}

bool ends_run(const column& keys, std::size_t place) {
  return place + 1 == size_of(keys) || widen(keys, place) != widen(keys, place + 1);
}

}  // namespace scanlab::cli
