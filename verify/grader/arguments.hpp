// Fits the arguments of a manifest's call to the parameters of the function that gets them.
#pragma once

#include <string>

#include "verify/grader/job.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// Gives each call its kernel's mangled name, and converts each number to its parameter's type.
/// Returns what is wrong if the PTX has no such kernel, or if it takes other parameters; else
/// nothing.
std::string bind_kernels(job& task, const std::string& ptx);

/// Whether the PTX has a kernel of this name, in any namespace and with any parameters.
bool has_kernel(const std::string& ptx, const std::string& name);

/// For host code: the C++ expression that takes `argument` out of `void** arguments`.
std::string unpack_argument(const part& checked, const std::string& argument, std::size_t place);

}  // namespace scanlab::grader
