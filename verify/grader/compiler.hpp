// Compiles a submission, and the lab's reference, once for each macro that a part defines.
// Kernels go through NVRTC, and a file with host code through nvcc.
#pragma once

#include <map>
#include <string>

#include "verify/files/work_folder.hpp"
#include "verify/grader/child.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

struct built_program {
  fs::path file;
  std::string ptx;      ///< Empty for host code.
  std::string problem;  ///< The compiler's message, if it failed.
};

class lab_compiler {
 public:
  explicit lab_compiler(const manifest& lab);

  const built_program& submission(const fs::path& source, const part& checked);
  /// With `swapped`, the macro LAB_SWAPPED is defined too. Throws input_error.
  const built_program& reference(const part& checked, bool swapped);

  /// The given headers go by their names, and files in the working folder by relative paths.
  [[nodiscard]] std::string with_short_paths(std::string text) const;

 private:
  /// `task` is the runner's, up to the source file.
  const built_program& build(std::vector<std::string> task, std::vector<std::string> flags);
  const built_program& build_kernels(const fs::path& source, const std::string& define,
                                     bool swapped);

  const manifest& lab_;
  work_folder folder_;
  std::map<std::vector<std::string>, built_program> built_;
};

/// Gives each call its kernel's mangled name. Returns what is wrong if the PTX has no such kernel,
/// or if it takes other parameters; else nothing.
std::string bind_kernels(job& task, const std::string& ptx);

}  // namespace scanlab::grader
