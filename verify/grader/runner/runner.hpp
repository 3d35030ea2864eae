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

/// From now on, a crash leaves a record. `library` holds the student's code, and must stay alive.
void watch_for_crashes(const std::string& library);

/// For a signal's handler, or with 0 for an exception's. Returns whether the student is at fault.
bool record_crash(int signal);

/// From now on, an allocation that pads an input of this size gets garbage in its padding. 0 ends
/// that.
void fill_padding_after(std::size_t input_bytes);

/// Waits for the device, and starts afresh the record of what crosses between it and the host.
void watch_copies();

/// Whether that record shows that the host had `result` before the device did.
bool was_made_on_host(const item_list& result, bool is_host_array);

}  // namespace scanlab::grader
