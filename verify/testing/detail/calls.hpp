// Makes one call, on guarded memory, and fetches what it left behind.
#pragma once

#include <vector>

#include "candidate.hpp"
#include "problem.hpp"

namespace scanlab::detail::kit {

/// One entry for each parameter. Those of inputs are empty, and those of outputs end at any count.
using answer = std::vector<items>;

/// `reference` is the candidate's, or that with a recorder.
answer answer_on_host(const candidate& who, const erased_function& reference, const problem& posed);

/// Throws `violation` if the function fails, or writes where it should not. See `test_case::skew`.
answer answer_on_device(const candidate& who, const problem& posed, std::uint64_t skew,
                        bool in_place);

}  // namespace scanlab::detail::kit
