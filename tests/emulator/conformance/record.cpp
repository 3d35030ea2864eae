// Records a GPU's answers for conformance_test. It needs compute capability 9.0 or later.
//
//   build/bin/record_conformance tests/emulator/conformance/h100.answers.zst [COUNT]
//
// COUNT is how many answers of each form are kept in full. Raise it, up to 2048, to find the
// operands behind a difference that only the digest shows.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "tests/emulator/conformance/answers.hpp"
#include "tests/emulator/conformance/runner.hpp"
#include "verify/emulator/host/device.hpp"

namespace conformance {
namespace {

constexpr std::size_t usual_count = 256;

std::string describe_device() {
  cudaDeviceProp device{};
  int version = 0;
  cudaGetDeviceProperties(&device, 0);
  cudaDriverGetVersion(&version);
  return device.name + (", driver for CUDA " + std::to_string(version));
}

recording record(std::size_t count) {
  const std::vector<form> forms = all_forms();
  runner gpu(forms);
  recording result{describe_device()};
  for (std::size_t index = 0; index < forms.size(); ++index) {
    auto answers = gpu.answers(index, make_operands(forms[index].operands));
    const std::uint64_t digest = digest_of(answers);
    answers.resize(std::min(count, answers.size()));
    result.forms[forms[index].name] = {digest, answers};
  }
  return result;
}

}  // namespace
}  // namespace conformance

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw std::invalid_argument("usage: record_conformance FILE [COUNT]");
  // The emulator must never be compared with itself.
  scanlab::emulator::select_device(scanlab::emulator::device::gpu, argv);
  const std::size_t count = argc == 3 ? std::stoul(argv[2]) : conformance::usual_count;
  conformance::write_recording(conformance::record(count), argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
