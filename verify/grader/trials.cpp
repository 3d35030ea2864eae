#include "verify/grader/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace scanlab::grader {
namespace {

bool has_random_inputs(const part& checked) {
  return !checked.inputs.function.empty() ||
         std::ranges::any_of(checked.arrays, &array_plan::is_random);
}

part variant_of(part checked, trial_kind kind) {
  checked.trial = kind;
  checked.sizes = {checked.sizes.back()};
  if (kind != trial_kind::drawn) checked.shrinks = false;
  return checked;
}

/// A cost may depend on the data, and an instructor has set the limits by the fixed inputs.
part drawn_trial(const part& checked, std::uint64_t seed_of_file) {
  part drawn = variant_of(checked, trial_kind::drawn);
  drawn.seed += seed_of_file;
  const auto twice = [](std::string& formula) {
    formula = fmt::format("2 * min({}, {})", formula, INT32_MAX / 2);
  };
  twice(drawn.serial_above);
  for (auto& [counter, formula] : drawn.at_most) twice(formula);
  drawn.at_least.clear();
  return drawn;
}

}  // namespace

std::vector<part> trials_of(const part& checked, std::uint64_t seed_of_file) {
  std::vector<part> trials{checked};
  if (has_random_inputs(checked)) trials.push_back(drawn_trial(checked, seed_of_file));
  if (!checked.held_array.empty()) trials.push_back(variant_of(checked, trial_kind::held));
  if (checked.limits_operations()) {
    trials.push_back(variant_of(checked, trial_kind::counted));
    trials.back().checks = false;
  }
  return trials;
}

std::string preface_of(const part& trial) {
  if (trial.trial == trial_kind::held) {
    return fmt::format("In this run, the block that writes {}[{}] is held back just before that.\n",
                       trial.held_array, trial.held_item);
  }
  if (trial.trial != trial_kind::drawn) return "";
  return "It passes the fixed inputs, but not one that is drawn from a hash of your file.\n"
         "The code must work for any input: a table of answers earns no marks.\n";
}

}  // namespace scanlab::grader
