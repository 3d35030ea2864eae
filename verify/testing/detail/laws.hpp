// The law that a user's function is held to: on the same input, it gives what the reference gives.
#pragma once

#include <string>

#include "candidate.hpp"
#include "test_case.hpp"

namespace scanlab::detail::kit {

/// Throws std::invalid_argument if no call of the function could meet these options.
void require_suitable(const candidate& who, const testing::options& limits);

/// Makes the case's input, which it describes in `notes`, and calls both functions on it.
/// Throws `violation` if they differ.
void require_equals_reference(const candidate& who, const testing::options& limits,
                              const test_case& recipe, std::string& notes);

}  // namespace scanlab::detail::kit
