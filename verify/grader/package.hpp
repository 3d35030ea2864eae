// Two archives for each lab: Gradescope's autograder, and the students' copy.
// Neither holds the model solution, and the second holds no hidden part.
#pragma once

#include <span>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// Writes NAME-autograder.zip and NAME-student.zip for every lab, or for none. Returns what to tell
/// the user.
std::string write_packages(std::span<const manifest> labs, const fs::path& folder);

}  // namespace scanlab::grader
