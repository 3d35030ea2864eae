// lab_runner: compiles and runs students' code for `scanlab lab`, which sets its limits.
//
//   lab_runner nvrtc LIBRARY BUILTINS SOURCE OUTPUT FLAG...
//   lab_runner nvcc SOURCE OUTPUT FLAG...
//   lab_runner run REQUEST REPLY
//   lab_runner find-gpu
#include "cli/command.hpp"
#include "cli/emulate/compile.hpp"
#include "cli/emulate/process.hpp"
#include "cli/io/error.hpp"
#include "cli/lab/runner/runner.hpp"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <new>

namespace scanlab::cli::lab {
namespace {

using word_list = std::span<const char* const>;

void compile_library(const char* source, const char* output, word_list flags) {
  constexpr unsigned unused_architecture = 0;  // The flags name one.
  const compiled_program library(source, unused_architecture, {flags.begin(), flags.end()});
  std::filesystem::copy_file(library.path(), output);
}

batch read_request(const char* path) {
  const std::string bytes = contents_of(path).value_or("");
  std::string_view rest = bytes;
  batch request;
  if (!decode(rest, request)) throw std::runtime_error("the runner cannot read its request");
  return request;
}

exit_status perform(std::string_view task, word_list rest) {
  if (task == "nvrtc" && rest.size() >= 4) {
    compile_kernels({rest[0], rest[1]}, rest[2], rest[3], rest.subspan(4));
  } else if (task == "nvcc" && rest.size() >= 2) {
    compile_library(rest[0], rest[1], rest.subspan(2));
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

exit_status run_runner(word_list typed) {
  try {
    return typed.size() < 2 ? perform("", {}) : perform(typed[1], typed.subspan(2));
  } catch (const input_error&) {  // The compiler has said why.
    return exit_status::bad_input;
  } catch (const std::bad_alloc&) {
    std::fputs("out of memory\n", stderr);
    return exit_status::fault_found;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scanlab: %s\n", error.what());
    return exit_status::cannot_run;
  }
}

}  // namespace
}  // namespace scanlab::cli::lab

int main(int argc, char** argv) {
  return static_cast<int>(scanlab::cli::lab::run_runner({argv, argv + argc}));
}
