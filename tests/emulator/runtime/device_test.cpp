// What the device says of itself, and the settings that it takes.
#define CUDA_ENABLE_DEPRECATED  // Programs still set the width of shared memory's banks.

#include <array>
#include <cstring>

#include "tests/emulator/runtime/support.hpp"

TEST_CASE("the device runs kernels side by side, and caches global memory") {
  cudaDeviceProp device{};
  REQUIRE(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  CHECK(device.concurrentKernels == 1);
  CHECK(device.globalL1CacheSupported == 1);
}

TEST_CASE("the device is found again by its place on the bus") {
  std::array<char, 16> id{};
  int device = -1;
  REQUIRE(cudaDeviceGetPCIBusId(id.data(), id.size(), 0) == cudaSuccess);
  CHECK(std::strlen(id.data()) == 12);
  CHECK(cudaDeviceGetByPCIBusId(&device, id.data()) == cudaSuccess);
  CHECK(device == 0);
  CHECK(cudaDeviceGetPCIBusId(id.data(), id.size(), 99) == cudaErrorInvalidDevice);
  cudaGetLastError();
}

TEST_CASE("a program may ask for wider banks of shared memory, and has narrow ones") {
  cudaSharedMemConfig banks{};
  CHECK(cudaDeviceGetSharedMemConfig(&banks) == cudaSuccess);
  CHECK(banks == cudaSharedMemBankSizeFourByte);
  CHECK(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte) == cudaSuccess);
  CHECK(cudaFuncSetSharedMemConfig(kernels::add_function(), cudaSharedMemBankSizeEightByte) ==
        cudaSuccess);
}

TEST_CASE("a kernel has a driver's handle") {
  cudaFunction_t handle = nullptr;
  CHECK(cudaGetFuncBySymbol(&handle, kernels::add_function()) == cudaSuccess);
  CHECK(handle != nullptr);
}

TEST_CASE_METHOD(device_fixture, "a kernel's heap is as large as its limit") {
  constexpr const char* ptx = R"(.version 8.0
    .target sm_75
    .address_size 64
    .extern .func (.param .b64 p) malloc(.param .b64 n);
    .visible .entry take(.param .u64 got) {
      .reg .b64 %to, %block; .reg .b32 %ok; .param .b64 n; .param .b64 p;
      st.param.b64 [n], 0x1000000; call (p), malloc, (n); ld.param.b64 %block, [p];
      set.ne.u32.u64 %ok, %block, 0; ld.param.u64 %to, [got]; st.u32 [%to], %ok; ret;
    })";
  REQUIRE(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 28 << 20) == cudaSuccess);
  cudaLibrary_t library = nullptr;
  cudaKernel_t take = nullptr;
  REQUIRE(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0) ==
          cudaSuccess);
  REQUIRE(cudaLibraryGetKernel(&take, library, "take") == cudaSuccess);
  const auto gets_16_mebibytes = [&] {
    void* argument = static_cast<void*>(&items);
    REQUIRE(cudaLaunchKernel(take, 1, 1, &argument, 0, nullptr) == cudaSuccess);
    return fetch().front() != 0;
  };
  CHECK(gets_16_mebibytes());
  CHECK_FALSE(gets_16_mebibytes());
  CHECK(cudaLibraryUnload(library) == cudaSuccess);
}

TEST_CASE("a stack cannot be larger than local memory") {
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, std::size_t{1} << 20U) == cudaErrorInvalidValue);
  cudaGetLastError();
}
