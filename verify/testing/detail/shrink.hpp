// Shrinking: from a case that fails, move to the first simpler one that fails too, until none does.
// A case is anything that has a `length` and an `==`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace scanlab::detail::kit {

/// `least`, then halfway to `value`, and so on, as a binary search would try them.
inline std::vector<std::uint64_t> values_below(std::uint64_t value, std::uint64_t least) {
  std::vector<std::uint64_t> values;
  for (std::uint64_t step = value > least ? value - least : 0; step > 0; step /= 2) {
    values.push_back(value - step);
  }
  return values;
}

/// Limits the cases and the items that one failure may try. Unlike a limit of time, that gives the
/// same report on every machine.
template <class Case>
class shrink_budget {
 public:
  [[nodiscard]] bool is_spent() const { return items_ > 4'000'000 || tried_.size() > 600; }

  /// Whether to try this case. None is tried twice.
  bool admits(const Case& next) {
    if (is_spent() || std::ranges::find(tried_, next) != tried_.end()) return false;
    tried_.push_back(next);
    items_ += next.length;
    return true;
  }

 private:
  std::vector<Case> tried_;
  std::uint64_t items_ = 0;
};

/// The last case that `fails` is the simplest. Returns false if the budget ran out first.
template <class Case, class Simpler, class Fails>
bool shrink(const Case& failing, Simpler simpler_than, Fails fails) {
  shrink_budget<Case> budget;
  std::vector<Case> simpler = simpler_than(failing);
  for (std::size_t next = 0; next < simpler.size();) {
    if (budget.is_spent()) return false;
    const Case tried = simpler[next++];
    if (!budget.admits(tried) || !fails(tried)) continue;
    simpler = simpler_than(tried);
    next = 0;
  }
  return true;
}

}  // namespace scanlab::detail::kit
