// How a law fails: it throws, so that the case can shrink, and says where two arrays differ.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "items.hpp"

namespace scanlab::detail::kit {

struct violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The first place at which two arrays of one length differ, or else that length.
std::size_t first_difference(const items& actual, const items& expected);

/// Says how they differ at `place`.
std::string describe_difference(const std::string& name, std::size_t place, const items& actual,
                                const items& expected);

}  // namespace scanlab::detail::kit
