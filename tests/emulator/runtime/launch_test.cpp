// Launches, attributes, occupancy and libraries, as the real runtime has them.
#include <cuda_occupancy.h>

#include <array>
#include <cstdio>
#include <string>
#include <thread>

#include "tests/emulator/runtime/support.hpp"

namespace {

cudaError_t try_launch(dim3 grid, dim3 block, std::size_t shared = 0) {
  kernels::add(nullptr, 0, grid, block, shared);
  return cudaGetLastError();
}

int attribute(cudaDeviceAttr name) {
  int value = 0;
  REQUIRE(cudaDeviceGetAttribute(&value, name, 0) == cudaSuccess);
  return value;
}

int occupancy(const void* function, int threads, std::size_t shared) {
  int blocks = -1;
  REQUIRE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, shared) ==
          cudaSuccess);
  return blocks;
}

/// Loading may be lazy, so an error can come from either step.
cudaError_t load_kernel(const char* ptx, const char* name) {
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  cudaError_t status = cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0);
  if (status != cudaSuccess) return status;
  status = cudaLibraryGetKernel(&kernel, library, name);
  CHECK(cudaLibraryUnload(library) == cudaSuccess);
  return status;
}

}  // namespace

TEST_CASE_METHOD(device_fixture, "a launch beyond the limits fails, and harms nothing") {
  CHECK(try_launch(0, 1) == cudaErrorInvalidValue);
  CHECK(try_launch(1, 0) == cudaErrorInvalidValue);
  CHECK(try_launch(1, 1025) == cudaErrorInvalidValue);
  CHECK(try_launch(1, {32, 33}) == cudaErrorInvalidValue);
  CHECK(try_launch(1, {1, 1, 65}) == cudaErrorInvalidValue);
  CHECK(try_launch({1, 65536}, 1) == cudaErrorInvalidValue);
  CHECK(try_launch(1U << 31, 1) == cudaErrorInvalidValue);
  CHECK(try_launch(1, 1, (48 << 10) + 1) == cudaErrorInvalidValue);
  CHECK(try_launch(1, {4, 4, 64}, 48 << 10) == cudaSuccess);
  CHECK(cudaLaunchKernel(kernels::bounded_function(), 1, 65, nullptr, 0, stream) ==
        cudaErrorInvalidValue);
  CHECK(cudaLaunchKernel(kernels::bounded_function(), 1, 64, nullptr, 0, stream) == cudaSuccess);
  CHECK(cudaLaunchKernel(nullptr, 1, 1, nullptr, 0, stream) == cudaErrorInvalidDeviceFunction);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE_METHOD(device_fixture, "more than 48 KiB of shared memory must be asked for") {
  const auto allow = [](int size) {
    return cudaFuncSetAttribute(kernels::add_function(),
                                cudaFuncAttributeMaxDynamicSharedMemorySize, size);
  };
  const int most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  CHECK(occupancy(kernels::add_function(), 32, most) == 0);
  CHECK(allow(most + 1) == cudaErrorInvalidValue);
  CHECK(allow(most) == cudaSuccess);
  cudaGetLastError();
  CHECK(occupancy(kernels::add_function(), 32, most) == 1);
  CHECK(try_launch(1, 1, most) == cudaSuccess);
  CHECK(allow(48 << 10) == cudaSuccess);
}

TEST_CASE_METHOD(device_fixture, "a kernel's attributes come from its code") {
  cudaFuncAttributes found{};
  REQUIRE(cudaFuncGetAttributes(&found, kernels::bounded_function()) == cudaSuccess);
  CHECK(found.sharedSizeBytes == 1024);
  CHECK(found.maxThreadsPerBlock == 64);
  CHECK(found.maxDynamicSharedSizeBytes == 47 << 10);
  CHECK(found.ptxVersion == 75);
  CHECK(occupancy(kernels::bounded_function(), 128, 0) > 0);  // The bound is not looked at.
  CHECK(occupancy(kernels::add_function(), 1024, 0) ==
        attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 1024);

  std::size_t offset = 0;
  std::size_t size = 0;
  CHECK(cudaFuncGetParamInfo(kernels::add_function(), 1, &offset, &size) == cudaSuccess);
  CHECK(std::array{offset, size} == std::array<std::size_t, 2>{8, 4});
}

TEST_CASE_METHOD(device_fixture, "the device has the limits of its compute capability") {
  cudaDeviceProp device{};
  REQUIRE(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  CHECK(device.warpSize == 32);
  CHECK(device.maxThreadsDim[2] == 64);
  CHECK(device.maxGridSize[1] == 65535);
  CHECK(device.sharedMemPerBlock == 48 << 10);
  CHECK(device.totalConstMem == 64 << 10);
  CHECK(device.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
  if (device.major == 9) {
    CHECK(device.sharedMemPerBlockOptin == 227 << 10);
    CHECK(device.sharedMemPerMultiprocessor == 228 << 10);
    CHECK(device.maxBlocksPerMultiProcessor == 32);
  }
  CHECK(cudaGetDeviceProperties(&device, -1) == cudaErrorInvalidDevice);
}

TEST_CASE_METHOD(device_fixture, "a cooperative grid must be resident all at once") {
  int amount = 3;
  std::array<void*, 2> arguments{static_cast<void*>(&items), &amount};
  cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{2, 2, 0, stream, &cooperative, 1};
  CHECK(cudaLaunchKernelExC(&config, kernels::add_function(), arguments.data()) == cudaSuccess);
  config.gridDim =
      occupancy(kernels::add_function(), 2, 0) * attribute(cudaDevAttrMultiProcessorCount) + 1;
  CHECK(cudaLaunchKernelExC(&config, kernels::add_function(), arguments.data()) ==
        cudaErrorCooperativeLaunchTooLarge);
  CHECK(fetch() == std::vector{3, 3, 3, 3});
}

TEST_CASE_METHOD(device_fixture, "a library reports bad PTX and unknown names") {
  const std::string start =
      ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry empty() {";
  CHECK(load_kernel((start + " ret; }").c_str(), "empty") == cudaSuccess);
  CHECK(load_kernel((start + " ret; }").c_str(), "other") == cudaErrorSymbolNotFound);
  CHECK(load_kernel((start + " ret;").c_str(), "empty") == cudaErrorInvalidPtx);
}

TEST_CASE_METHOD(device_fixture, "host threads share the device, but not their errors") {
  constexpr int rounds = 200;
  std::array<cudaError_t, 4> errors{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(errors.size());
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([&, t] {
        if (t == 0) cudaSetDevice(-1);
        for (int round = 0; round < rounds; ++round) {
          void* scratch = nullptr;
          cudaMalloc(&scratch, 64);
          kernels::add(items + t, t, 1, 1, 0, cudaStreamPerThread);
          cudaFree(scratch);
        }
        cudaStreamSynchronize(cudaStreamPerThread);
        errors[t] = cudaGetLastError();
      });
    }
  }
  CHECK(errors == std::array{cudaErrorInvalidDevice, cudaSuccess, cudaSuccess, cudaSuccess});
  CHECK(fetch() == std::vector{0, rounds, 2 * rounds, 3 * rounds});
}

TEST_CASE("error names and texts are the real runtime's") {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
  std::FILE* real = popen("env -u LD_PRELOAD -u LD_LIBRARY_PATH '" SCANLAB_ERROR_TEXTS "'", "r");
  REQUIRE(real != nullptr);
  std::array<char, 1024> line{};
  for (int number = 0; number <= cudaErrorUnknown; ++number) {
    const auto code = static_cast<cudaError_t>(number);
    REQUIRE(std::fgets(line.data(), line.size(), real) != nullptr);
    CHECK(std::string(cudaGetErrorName(code)) + ": " + cudaGetErrorString(code) + '\n' ==
          line.data());
  }
  pclose(real);
}

TEST_CASE("occupancy is what the toolkit's own calculator gives") {
  cudaDeviceProp device{};
  cudaFuncAttributes kernel{};
  REQUIRE(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  REQUIRE(cudaFuncGetAttributes(&kernel, kernels::add_function()) == cudaSuccess);
  const cudaOccDeviceProp limits(device);
  const cudaOccFuncAttributes needs(kernel);
  const cudaOccDeviceState state;
  for (std::size_t shared = 0; shared <= 48'000; shared += 500) {
    int blocks = 0;
    cudaOccResult expected{};
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernels::add_function(), 32, shared);
    cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &limits, &needs, &state, 32, shared);
    CHECK(blocks == expected.activeBlocksPerMultiprocessor);
  }
}

TEST_CASE("a kernel's attributes have the size of its file's constants") {
  cudaFuncAttributes kernel{};
  REQUIRE(cudaFuncGetAttributes(&kernel, kernels::add_function()) == cudaSuccess);
  CHECK(kernel.constSizeBytes == sizeof(int));
}

TEST_CASE("each launch has a grid number of its own, and time goes on between them") {
  unsigned long long* stamps = nullptr;
  REQUIRE(cudaMallocManaged(reinterpret_cast<void**>(&stamps), 4 * sizeof *stamps) == cudaSuccess);
  kernels::stamp(stamps);
  kernels::stamp(stamps + 2);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(stamps[2] != stamps[0]);
  CHECK(stamps[3] > stamps[1]);
  CHECK(cudaFree(stamps) == cudaSuccess);
}
