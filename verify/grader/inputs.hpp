// Turns a part and a size into a job for the runner.
#pragma once

#include <span>

#include "verify/grader/job.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// A shorter input is a prefix of a longer one, which is what lets a failure shrink.
/// Each call's symbol is still its plain name.
job make_job(const part& checked, std::span<const call> calls, std::uint32_t n);

/// Throws input_error if `make_job` could not work, or would make a job that cannot run.
void validate_job(const part& checked, std::uint32_t n);

}  // namespace scanlab::grader
