// Gradescope's results.json. Students read its top-level output and its visible tests, so nothing
// of another part may be there.
#pragma once

#include "verify/files/progress_file.hpp"
#include "verify/grader/submission.hpp"

namespace scanlab::grader {

/// Grades the work, and writes valid results before each part and at the end. The sheet that it
/// returns hides nothing.
grade_sheet grade_with_results(const manifest& lab, const submission& work, grade_options options,
                               progress_file& results);

}  // namespace scanlab::grader
