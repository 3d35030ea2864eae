// `scanlab lab check --csv`: grades each entry of a folder as one student's work.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "verify/grader/grade.hpp"

namespace scanlab::cli {

exit_status check_class(const grader::manifest& lab, const std::filesystem::path& folder,
                        const grader::grade_options& options, const std::string& csv);

}  // namespace scanlab::cli
