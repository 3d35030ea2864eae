// Turns a part and a size into a job for the runner.
#pragma once

#include <span>

#include "verify/grader/job.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// Unless a kernel makes it, a shorter input is a prefix of a longer one, so a failure can shrink.
/// Each call's symbol is still its plain name.
job make_job(const part& checked, std::span<const call> calls, std::uint32_t n);

job_call make_call(const part& checked, const call& planned, std::uint32_t n);

/// The part as its "inputs" see it: they also have the value `seed`.
part with_seed(part checked);

/// The part as its "check" sees it: after its arrays come expected::NAME for each, and then
/// initial::NAME.
part check_arrays(part checked);

/// Throws field_error if `make_job` could not work, or would make a job that cannot run.
void validate_job(const part& checked, std::uint32_t n);

}  // namespace scanlab::grader
