// The main function of test programs that launch kernels: on the GPU, or else on the emulator.
#include <catch2/catch_session.hpp>
#include <cstdio>
#include <exception>

#include "verify/emulator/host/device.hpp"

int main(int argc, char** argv) {
  namespace emulator = scanlab::emulator;
  constexpr int bad_usage = 2;
  constexpr int cannot_run = 3;
  try {
    emulator::select_device(emulator::device_from_environment(), argv);
    return Catch::Session().run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return dynamic_cast<const emulator::cannot_run*>(&error) != nullptr ? cannot_run : bad_usage;
  }
}
