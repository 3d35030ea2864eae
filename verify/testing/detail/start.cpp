#include <scanlab/testing/detail/start.hpp>

#include <cuda_runtime_api.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <scanlab/testing/detail/watch.hpp>
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/verdict.hpp"

namespace scanlab::detail::kit {
namespace {

/// glibc passes a constructor the arguments of main. This one runs before the program's own
/// static objects are made, as they may call CUDA or print.
[[gnu::constructor(101)]] void choose_device(int /*argc*/, char** argv) {
  // A user's program is not beside the emulator, so the build says where that is.
  if (access(SCANLAB_EMULATOR_PATH, R_OK) == 0)
    setenv("SCANLAB_EMULATOR_LIBRARY", SCANLAB_EMULATOR_PATH, 0);
  try {
    emulator::select_device(emulator::device_from_environment(), argv);
  } catch (const std::exception& error) {
    using emulator::exit_status;
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    const bool cannot_run = dynamic_cast<const emulator::cannot_run*>(&error) != nullptr;
    std::exit(static_cast<int>(cannot_run ? exit_status::cannot_run : exit_status::bad_input));
  }
}

}  // namespace

void require_no_earlier_fault() {
  std::string earlier;
  for (const std::string& fault : watch::take().faults) earlier += "\n" + fault;
  const cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) earlier += "\n" + std::string(cudaGetErrorString(status));
  cudaGetLastError();  // It is not the function's, and would be taken for that.
  if (!earlier.empty())
    throw std::runtime_error("something failed before this verification:" + earlier);
}

}  // namespace scanlab::detail::kit
