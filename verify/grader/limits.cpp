#include "verify/grader/limits.hpp"

#include <fmt/format.h>

namespace scanlab::grader {
namespace {

std::uint64_t count_in(const outcome& ran, const std::string& counter) {
  if (counter == operations_counter) return ran.operations;
  if (counter == thread_operations_counter) return ran.thread_operations;
  if (counter == overlap_counter) return ran.overlap;
  const std::size_t index = counter_index(counter);
  return index < ran.counters.size() ? ran.counters[index] : 0;
}

const char* meaning_of(const std::string& counter) {
  if (counter == operations_counter) return " (the calls of the lab's operator)";
  return counter == thread_operations_counter ? " (one thread's calls of the lab's operator)" : "";
}

}  // namespace

broken_limits limits_broken_by(const outcome& ran, const part& trial, std::uint32_t n) {
  broken_limits broken;
  for (const bool is_upper : {true, false}) {
    for (const auto& [counter, formula] : is_upper ? trial.at_most : trial.at_least) {
      if (is_count_of_operations(counter) != (trial.trial == trial_kind::counted)) continue;
      const std::uint64_t count = count_in(ran, counter);
      const std::uint32_t limit = evaluate(formula, trial.values, n);
      if (is_upper ? count <= limit : count >= limit) continue;
      broken.counters.push_back(counter);
      broken.text += fmt::format(
          "The answer is right, but {}{} is {} and {} {}.\n", counter, meaning_of(counter), count,
          is_upper ? "the limit is" : "the lab's algorithm needs at least", limit);
    }
  }
  return broken;
}

}  // namespace scanlab::grader
