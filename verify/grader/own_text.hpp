// A submission is its own text: neither a link nor an #include may lead out of its folder.
//
// This is judged before any compiler runs, so that no message can quote the other file.
#pragma once

#include <string>

#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// The reason for a refusal, or nothing. `own` is the folder that the student handed in, or
/// empty for the file's own. Throws emulator::cannot_run if a macro names an included file.
std::string foreign_text(const manifest& lab, const fs::path& source, const fs::path& own);

}  // namespace scanlab::grader
