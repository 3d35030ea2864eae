// The suite is built on the machinery that scanlab::testing exports and on the algorithms'
// descriptions, and calls them by their short names.
#pragma once

#include "verify/algorithms/parts/instance.hpp"

namespace scanlab::detail::kit {}

namespace scanlab::testing {

using namespace detail::described;
using namespace detail::kit;

}  // namespace scanlab::testing
