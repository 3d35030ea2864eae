// A seed that a submission cannot know, as writing it down changes it.
#pragma once

#include <cstdint>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// A hash of the file's text, and of the student's files that it includes, where a table could lie
/// too. It depends on no path, machine or kind of line ending.
std::uint64_t seed_of_submission(const manifest& lab, const fs::path& source);

}  // namespace scanlab::grader
