// Sorts and top-k that promise no order among ties have many right answers.
#pragma once

#include <optional>
#include <string>

#include "tolerance.hpp"

namespace scanlab::detail::kit {

/// Puts the results of each row in order of their keys, and those that tie in order of their
/// places.
void put_in_order(const solved_problem& solved, answer& actual);

/// What is wrong, if keys that tie may come in any order. Each key must tie with the reference's,
/// and be an item of the input that is used once and is still beside its value.
std::optional<std::string> fault_apart_from_ties(const solved_problem& solved,
                                                 const answer& actual);

}  // namespace scanlab::detail::kit
