// The search for a case that breaks a law: RapidCheck draws from the kit's generators, with a
// tiling of our own kernels for each case, and shrinks the first that fails.
#pragma once

#include <cstdint>
#include <functional>

#include "tests/properties/kit/subject.hpp"
#include "verify/testing/detail/test_case.hpp"

namespace scanlab::testing {

/// Each search calls this on case after case. The last case that it rejects is the simplest.
using case_test = std::function<bool(const test_case&)>;

/// Tries `count` random cases. The same seed gives the same cases.
void search_random_cases(const subject& who, std::uint64_t seed, int count, const case_test& holds);

/// Tries simpler and simpler forms of a case that has failed.
void shrink_failure(const subject& who, const test_case& failed, const case_test& holds);

}  // namespace scanlab::testing
