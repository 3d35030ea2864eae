// Reads one of a part's "arrays".
#pragma once

#include "verify/grader/fields.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// The fields that say where an array's items come from. An array has at most one.
inline constexpr std::array item_sources{"fill", "items", "file"};

/// `owner` has its `code` and its `define` already. Throws field_error.
array_plan read_array(const std::string& name, fields from, const part& owner);

}  // namespace scanlab::grader
