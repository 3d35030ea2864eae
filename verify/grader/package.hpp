// Two archives for each lab: Gradescope's autograder, and the students' copy.
// Neither holds the model solution, and the second holds no hidden part.
#pragma once

#include <span>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// Writes NAME-autograder.zip and NAME-student.zip for every lab, or for none. Returns what to tell
/// the user. The autograder stops by itself before Gradescope's timeout of `minutes`.
/// It grades with `seed`, which the students' copy lacks.
std::string write_packages(std::span<const manifest> labs, const fs::path& folder,
                           std::size_t minutes, std::uint64_t seed);

}  // namespace scanlab::grader
