// Checks a law on many subjects and cases, as RapidCheck properties inside a Catch2 test.
//
// A case fails if an RC_ASSERT does, the law throws, or the emulator has any finding. The test then
// fails with the simplest such case, and the command that replays it.
#pragma once

#include <functional>
#include <vector>

#include "tests/properties/kit/cases.hpp"
#include "tests/properties/kit/trial.hpp"

namespace scanlab::testing {

using law = std::function<void(trial&)>;
using cases_for = std::function<std::vector<test_case>(const subject&)>;

/// A property for each tier, whose cases are shared out among its algebras.
void for_all(const subjects& all, const law& claim);

/// A property for each tier and algebra.
void for_all_of_each(const subjects& all, const law& claim);

/// The law holds in each of the given cases.
void for_each(const subjects& all, const cases_for& cases, const law& claim);

/// A law that brings its own input holds with the shipped tiling, and with the smallest tiles.
void for_example(const subjects& all, const law& claim);

/// The one tier that this run is for, or else empty.
std::string chosen_tier();

}  // namespace scanlab::testing
