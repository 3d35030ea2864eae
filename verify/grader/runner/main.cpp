// lab_runner: compiles and runs students' code for `scanlab lab`, which sets its limits.
//
//   lab_runner nvrtc LIBRARY BUILTINS SOURCE OUTPUT FLAG...
//   lab_runner nvcc SOURCE OUTPUT FLAG...
//   lab_runner run REQUEST REPLY
//   lab_runner find-gpu
#include "verify/emulator/host/system.hpp"
#include "verify/emulator/host/verdict.hpp"
#include "verify/files/error.hpp"
#include "verify/grader/runner/runner.hpp"
#include "verify/launcher/compile.hpp"
#include "verify/launcher/process.hpp"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <fstream>
#include <new>

namespace scanlab::grader {
namespace {

using emulator::exit_status;
using word_list = std::span<const char* const>;

batch read_request(const char* path) {
  const std::string bytes = emulator::contents_of(path).value_or("");
  std::string_view rest = bytes;
  batch request;
  if (!decode(rest, request)) throw std::runtime_error("the runner cannot read its request");
  return request;
}

exit_status perform(std::string_view task, word_list rest) {
  if (task == "nvrtc" && rest.size() >= 4) {
    compile_kernels({rest[0], rest[1]}, rest[2], rest[3], rest.subspan(4));
  } else if (task == "nvcc" && rest.size() >= 2) {
    launcher::compile(
        {.source = rest[0], .output = rest[1], .flags = {rest.begin() + 2, rest.end()}});
  } else if (task == "run" && rest.size() == 2) {
    execute(read_request(rest[0]), rest[1]);
  } else if (task == "find-gpu") {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) return exit_status::cannot_run;
  } else {
    throw std::runtime_error("this program is for `scanlab lab` to start");
  }
  return exit_status::fine;
}

/// As the emulator does. The grader believes this file, and not what a student's code may print.
void announce(emulator::verdict news) {
  std::ofstream(emulator::environment_value(emulator::verdict_variable), std::ios::app)
      << static_cast<char>(news);
}

exit_status run_runner(word_list typed) {
  try {
    return typed.size() < 2 ? perform("", {}) : perform(typed[1], typed.subspan(2));
  } catch (const input_error&) {  // The compiler has said why.
    return exit_status::bad_input;
  } catch (const std::bad_alloc&) {
    std::fputs("out of memory\n", stderr);
    announce(emulator::verdict::memory_limit);
    return exit_status::fault_found;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scanlab: %s\n", error.what());
    announce(emulator::verdict::cannot_run);
    return exit_status::cannot_run;
  }
}

}  // namespace
}  // namespace scanlab::grader

int main(int argc, char** argv) {
  return static_cast<int>(scanlab::grader::run_runner({argv, argv + argc}));
}
