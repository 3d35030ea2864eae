// The assertions that laws are written with. They throw, so that the harness can shrink the case.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "items.hpp"

namespace scanlab::detail::kit {

struct violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(bool holds, const std::string& otherwise);

/// The first place at which two arrays of one length differ, or else that length.
std::size_t first_difference(const items& actual, const items& expected);

/// Says how they differ at `place`.
std::string describe_difference(const std::string& name, std::size_t place, const items& actual,
                                const items& expected);

/// The same bits. So a NaN equals only itself, and -0.0 is not +0.0.
void require_same(const items& actual, const items& expected, const std::string& name = "out");
void require_same(const items& actual, const numbers& expected, const std::string& name = "out");
void require_same(std::size_t actual, std::size_t expected, const std::string& name);

/// |actual[i] - exact[i]| <= tolerance[i] everywhere, which no NaN satisfies.
void require_near(const items& actual, const numbers& exact, const numbers& tolerance);

/// The same values, whichever sign their zeros have.
void require_equal_values(const items& actual, const numbers& expected);

}  // namespace scanlab::detail::kit
