// A grade sheet for a student, for Gradescope, and for a spreadsheet.
#pragma once

#include <string>

#include "verify/grader/grade.hpp"

namespace scanlab::grader {

std::string text_report(const manifest& lab, const grade_sheet& sheet);

/// Gradescope's results.json. It has no score if the file could not be graded.
std::string json_report(const grade_sheet& sheet);

std::string csv_header(const manifest& lab);
std::string csv_row(const std::string& name, const grade_sheet& sheet);

}  // namespace scanlab::grader
