// A part is passed by passing each of its trials, which are variants of that part.
#pragma once

#include <string>
#include <vector>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// The fixed inputs come first, so that most reports stay the same from one edit to the next.
std::vector<part> trials_of(const part& checked, std::uint64_t seed_of_file);

/// What a report must say first, for a failure in this trial to make sense.
std::string preface_of(const part& trial);

}  // namespace scanlab::grader
