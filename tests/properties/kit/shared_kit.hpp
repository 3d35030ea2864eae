// The suite is built on the machinery that scanlab::testing exports, and calls it by its short
// names.
#pragma once

namespace scanlab::detail::kit {}

namespace scanlab::testing {

using namespace detail::kit;

}  // namespace scanlab::testing
