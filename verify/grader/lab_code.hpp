// The C++ that an instructor writes where a manifest falls short: structs, inputs and checks.
//
// It is device code, which NVRTC compiles at its first use and the emulator runs. So it needs no
// more of a machine than a lab of kernels does.
#pragma once

#include <map>
#include <memory>

#include "verify/grader/difference.hpp"

namespace scanlab::grader {

class lab_code {
 public:
  /// `lab` need have no parts yet.
  explicit lab_code(manifest lab);
  ~lab_code();

  [[nodiscard]] const fs::path& folder() const { return lab_.folder; }

  // Each throws input_error if the lab is at fault.

  item_type type_named(const std::string& name, const std::string& define);
  /// Runs the part's "inputs" on the arrays of `task`, which has no calls yet.
  void make_inputs(const part& checked, std::uint32_t n, job& task);
  /// What the part's "check" says against `actual`, or nothing.
  std::string complaint(const part& checked, std::uint32_t n, const job& task,
                        const answer& expected, const answer& actual);

 private:
  struct tools;
  struct kernel_run;

  tools& made_tools();
  kernel_run run(const fs::path& source, const std::string& define, job task);
  kernel_run run_check(const part& checked, std::uint32_t n, const job& task,
                       const answer& expected, const answer& actual);

  manifest lab_;
  std::unique_ptr<tools> tools_;
  std::map<std::pair<std::string, std::string>, item_type> types_;
};

}  // namespace scanlab::grader
