// What a right answer must also be: the student's own, and parallel.
// Each function returns the reason for a refusal, or nothing.
#pragma once

#include <string>

#include "verify/grader/job.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// Whether kernels hold code from a forbidden library, or from the lab's own answers.
std::string borrowed_code(const manifest& lab, const fs::path& source, const std::string& ptx);

/// Whether host code launched a forbidden library's kernel.
std::string borrowed_kernel(const manifest& lab, const outcome& ran);

/// Whether the CPU, or a single thread, did the work.
std::string serial_work(const part& checked, std::uint32_t n, const outcome& ran,
                        std::string_view ptx);

}  // namespace scanlab::grader
