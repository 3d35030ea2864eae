// The commands use the algorithms' descriptions by their short names.
#pragma once

#include "verify/algorithms/parts/instance.hpp"
#include "verify/algorithms/parts/words.hpp"

namespace scanlab::cli {

using namespace detail::described;

}  // namespace scanlab::cli
