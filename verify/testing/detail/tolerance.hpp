// How far a float may be from the reference's, when the function rounds in another order.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "calls.hpp"

namespace scanlab::detail::kit {

/// The first result that is wrong.
struct wrong_result {
  std::size_t place;
  std::string why = {};  ///< Lines to append to the report.
};

/// One case, and the reference's answer to it.
struct solved_problem {
  const candidate& who;
  const testing::options& limits;
  const test_case& recipe;
  const problem& posed;  ///< Widened.
  const answer& expected;
};

/// Compares what the function left in parameter `output`: floats that it has computed within the
/// tolerance, and all else exactly.
std::optional<wrong_result> first_wrong(const solved_problem& solved, std::size_t output,
                                        const items& actual);

}  // namespace scanlab::detail::kit
