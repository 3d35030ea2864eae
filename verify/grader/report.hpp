// A grade sheet for a student, and for a spreadsheet.
#pragma once

#include <string>
#include <string_view>

#include "verify/grader/submission.hpp"

namespace scanlab::grader {

std::string text_report(const manifest& lab, const grade_sheet& sheet);

/// "graded", "missing" or "cannot grade".
std::string_view name_of(grade_status status);

/// The byte order mark tells a spreadsheet that names are in UTF-8.
inline constexpr std::string_view csv_start = "\xEF\xBB\xBFname,status,score,out_of";

std::string csv_header(const manifest& lab);
std::string csv_row(const std::string& name, const submission& work, const grade_sheet& sheet);

}  // namespace scanlab::grader
