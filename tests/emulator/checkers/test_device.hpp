// A machine with the checkers on and the test kernels loaded.
#pragma once

#include <string>
#include <vector>

#include "tests/emulator/checkers/kernel_interface.hpp"
#include "verify/emulator/checkers/suite.hpp"
#include "verify/emulator/machine/machine.hpp"

namespace scanlab::emulator {

struct test_launch {
  std::string kernel;
  unsigned blocks = 1;
  unsigned threads = 1;
};

class test_device {
 public:
  explicit test_device(check_settings settings = {});

  /// Runs a kernel on new buffers, copies `out` to the host, and returns the faults found.
  std::vector<finding> run(const test_launch& shape, int how);
  /// Only launches it. A fault or a hang is left to the findings.
  void launch(const test_launch& launch, std::span<const std::byte> parameters);
  /// Takes the findings, without the notes.
  std::vector<finding> take_faults();

  [[nodiscard]] device_address address_of(const std::string& buffer) const;
  int item(const std::string& buffer, int index);

  machine gpu;
  checker_suite checks;
  std::vector<finding> notes;  ///< Those of the last `take_faults`.

 private:
  const ptx_kernel& kernel_named(const std::string& name);

  std::vector<ptx_module*> modules_;
  std::vector<const device_allocation*> buffers_;
};

/// A fault that a kernel must show, with part of the text of its first and last source lines.
struct expected_fault {
  test_launch launch;
  variant how = broken;
  finding_kind kind{};
  std::string one_line;
  std::string other_line;
};

/// Under several seeds: the kernel shows this fault and no other.
void check_reported(const expected_fault& expected);
/// Under several seeds of every schedule: the kernel, mended, shows none.
void check_silent(const test_launch& launch);

std::string text_of(const std::vector<finding>& findings);

}  // namespace scanlab::emulator
