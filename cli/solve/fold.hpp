// A type and an operator that were chosen at run time.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "cli/solve/described.hpp"
#include "cli/solve/numbers.hpp"

namespace scanlab::cli {

/// In the order of `operation`.
inline constexpr std::array<std::string_view, 4> operation_names{"sum", "min", "max", "product"};

struct fold {
  number_type type;
  operation op = operation::sum;
  std::optional<scalar> init;
};

meaning meaning_of(number_type type);
scalar identity_of(operation op, number_type type);
chosen_operator operator_of(const fold& chosen);

}  // namespace scanlab::cli
