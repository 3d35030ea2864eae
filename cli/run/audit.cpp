#include "cli/run/audit.hpp"

#include <cmath>

namespace scanlab::cli {

auditor::auditor(const fold& chosen, judge verdict)
    : chosen_(chosen),
      op_(operator_of(chosen)),
      verdict_(std::move(verdict)),
      least_(widen(identity_of(operation::max, chosen.type))),
      most_(widen(identity_of(operation::min, chosen.type))) {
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
  add(term);
  if (!exclusive) verdict_(place, so_far_);
}

bool ends_run(const column& keys, std::size_t place) {
  return place + 1 == size_of(keys) || widen(keys, place) != widen(keys, place + 1);
}

}  // namespace scanlab::cli
