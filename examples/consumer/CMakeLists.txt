# A project that uses scanlab. Copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(ledger LANGUAGES CXX)

option(LEDGER_CUDA "Build the GPU code too" ON)
set(SCANLAB_GIT_URL "" CACHE STRING "Fetch scanlab from here; if empty, find an installed one")
set(SCANLAB_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")

if(LEDGER_CUDA)
  enable_language(CUDA)
endif()

include(FetchContent)
if(SCANLAB_GIT_URL)
  set(SCANLAB_EMULATOR ${LEDGER_CUDA})  # The emulator and scanlab::testing, but not the program.
  FetchContent_Declare(scanlab GIT_REPOSITORY ${SCANLAB_GIT_URL} GIT_TAG ${SCANLAB_GIT_TAG})
  FetchContent_MakeAvailable(scanlab)
else()
  find_package(scanlab 0.1 REQUIRED)
endif()
enable_testing()

# Our own type and operator, in the CPU tier.
add_executable(scan_on_cpu scan_on_cpu.cpp)
target_link_libraries(scan_on_cpu PRIVATE scanlab::reference_cpu)
add_test(NAME scan_on_cpu COMMAND scan_on_cpu)

if(NOT LEDGER_CUDA)
  return()
endif()

# The same in the optimized tier. Its test runs on the emulator, so it needs no GPU.
add_executable(scan_on_gpu scan_on_gpu.cu)
target_link_libraries(scan_on_gpu PRIVATE scanlab::reference_cpu scanlab::optimized)
scanlab_add_emulated_test(NAME scan_on_gpu COMMAND scan_on_gpu SCHEDULE shuffled)

# Our own kernels: one held to scanlab's reference, and one with a race that we accept.
FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.8.1
                     FIND_PACKAGE_ARGS 3)
FetchContent_MakeAvailable(Catch2)
add_executable(kernel_test kernel_test.cpp kernel.cu)
target_link_libraries(kernel_test PRIVATE scanlab::testing Catch2::Catch2WithMain)
scanlab_add_emulated_test(NAME kernel_test COMMAND kernel_test SUPPRESS scanlab.supp REQUIRE_LAUNCH)
