# The fuzz targets, and the tests that use them. docs/fuzzing.md has the commands.

set(fuzz_targets input_targets.cpp module_targets.cpp setting_targets.cpp targets.cpp)
set(token_reader ${PROJECT_SOURCE_DIR}/verify/testing/detail/test_case.cpp)
set_property(SOURCE targets.cpp PROPERTY COMPILE_DEFINITIONS
             SCANLAB_FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

scanlab_add_test_program(fuzz_tests
  SOURCES ${fuzz_targets} ${token_reader} fuzzer.cpp limits_test.cpp replay_test.cpp
          ../io/support.cpp
  LIBRARIES scanlab_cli scanlab_grader scanlab_machine scanlab::zstd)
target_include_directories(fuzz_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
# As one file, they parse the standard headers and Catch2's once.
set_target_properties(fuzz_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

include(sanitized.cmake)
