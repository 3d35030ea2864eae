// The runner's tasks. Each is a process of its own, so that a limit or a crash ends only that task.
#pragma once

#include <span>
#include <string>

#include "verify/grader/job.hpp"
#include "verify/launcher/toolkit.hpp"

namespace scanlab::grader {

/// Compiles kernels to PTX with that NVRTC. Messages go to standard error. Throws
/// input_error if the source does not compile.
void compile_kernels(const launcher::nvrtc_files& files, const std::string& source,
                     const std::string& output, std::span<const char* const> flags);

/// Appends each outcome to the file `reply` as soon as it is known.
void execute(const batch& request, const std::string& reply);

/// Starts afresh the record of what cudaMemcpy carries between host and device.
void watch_copies();

/// Whether that record shows that the host had `result` before the device did.
bool was_made_on_host(const words& result, bool is_host_array);

}  // namespace scanlab::grader
