// The file that nvcc compiles for a lab with host code. It includes the student's, so that messages
// name their lines, and calls its entry point.
#pragma once

#include <string>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// In a course's folder: code that calls the student's as the course's own driver does. The
/// manifest then calls the function of the same name.
inline constexpr const char* course_driver = "course_driver";

std::string adapter_for(const manifest& lab, const fs::path& source, const part& checked);

}  // namespace scanlab::grader
