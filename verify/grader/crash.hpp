// Whose fault a crash of the runner is, and at which line.
//
// As it dies, the runner writes a record: `students_crash` or `our_crash`, and then the frames of
// its stack that lie in the student's library, innermost first, as decimal offsets into it.
#pragma once

#include <string>

namespace scanlab::grader {

/// The record's path.
inline constexpr const char* crash_variable = "SCANLAB_CRASH_FILE";
inline constexpr char students_crash = 's';
inline constexpr char our_crash = 'o';

/// "\n  FILE:LINE: code" for the innermost frames in the student's own files, or nothing.
std::string crashed_lines(const std::string& library, const std::string& record);

}  // namespace scanlab::grader
