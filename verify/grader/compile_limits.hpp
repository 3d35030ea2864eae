// Tells a compiler's failures that are the student's from those that are ours or this machine's.
#pragma once

#include <string>

namespace scanlab::grader {

/// The header that the compiler could not find, or nothing.
std::string missing_header(const std::string& log);

/// For a compiler that failed. Throws emulator::cannot_run if it met a full disk, or if the code
/// uses a name that CUDA 13 has removed, or that our stand-ins for a header lack.
void require_students_fault(const std::string& log, bool has_stand_ins);

}  // namespace scanlab::grader
