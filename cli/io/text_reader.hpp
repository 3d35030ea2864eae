// Reads the picked columns of a list or table in one pass, holding only the numbers.
#pragma once

#include <vector>

#include "cli/io/column.hpp"
#include "cli/io/key_builder.hpp"
#include "cli/io/layout.hpp"
#include "cli/io/read.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {

/// Returns the columns of values. Keys go to `keys`; origins and warnings are added to `result`.
std::vector<column> read_text(source& text, const layout& plan, const read_request& request,
                              key_builder& keys, input& result);

}  // namespace scanlab::cli
