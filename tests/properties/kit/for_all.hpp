// Checks a law on many subjects and cases, inside a Catch2 test.
//
// A case fails if the law throws or the emulator has any finding. The test then fails with the
// simplest such case, and the command that replays it. docs/testing.md lists the variables that
// steer a run.
#pragma once

#include <functional>
#include <vector>

#include "tests/properties/kit/subject.hpp"
#include "tests/properties/kit/trial.hpp"
#include "verify/testing/detail/require.hpp"
#include "verify/testing/detail/test_case.hpp"

namespace scanlab::testing {

using law = std::function<void(trial&)>;
using cases_for = std::function<std::vector<test_case>(const subject&)>;

/// The law holds at lengths 0 and 1 and in `count` random cases, of which many cross tiles.
void for_all(const subjects& all, const law& claim, int count = 12);

/// The law holds in each of the given cases.
void for_each(const subjects& all, const cases_for& cases, const law& claim);

/// A law that brings its own input holds with the shipped tiling, and with the smallest tiles.
void for_example(const subjects& all, const law& claim);

/// Is this run narrowed to one tier or one case? Then it cannot show what the whole would cover.
bool run_is_narrowed();

}  // namespace scanlab::testing
