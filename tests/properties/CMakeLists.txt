# The property suite: one program, which runs on the GPU if there is one, else on the emulator.

add_subdirectory(instances)

# What the laws need beyond scanlab::testing: tiers, instances, and a main. tests/words uses it too.
file(GLOB kit CONFIGURE_DEPENDS kit/*.cpp)
add_library(scanlab_property_kit STATIC ${kit})
target_link_libraries(scanlab_property_kit
  PUBLIC scanlab::testing Catch2::Catch2 rapidcheck PRIVATE scanlab_options)
target_compile_options(scanlab_property_kit PRIVATE -O0)
set_target_properties(scanlab_property_kit PROPERTIES UNITY_BUILD ON)
# It makes every item, so it is optimised a little.
set_source_files_properties(kit/algebras.cpp PROPERTIES COMPILE_OPTIONS -O1)

file(GLOB laws CONFIGURE_DEPENDS *.cpp)
scanlab_add_test_program(property_tests OWN_MAIN NO_CTEST
  SOURCES ${laws} LIBRARIES scanlab_property_kit scanlab_property_instances)
target_precompile_headers(property_tests PRIVATE family.hpp)

function(add_property_test name pattern)
  add_test(NAME properties.${name} COMMAND property_tests ${pattern})
  # Catch2 exits with 4 when every test was skipped.
  set_tests_properties(properties.${name} PROPERTIES SKIP_RETURN_CODE 4 ENVIRONMENT "${ARGN}")
endfunction()

# A test for each algorithm and emulated GPU, so that all cores have work.
set(not_cusparse "~spmv: the stock library*")
include(${PROJECT_SOURCE_DIR}/verify/algorithms/stems.cmake)
foreach(algorithm ${scanlab_stems})
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${algorithm}_test.cpp)  # It is in tests/words.
    continue()
  endif()
  if(NOT algorithm STREQUAL sort_records)  # All of its tests are tagged [compute_90].
    add_property_test(${algorithm}.compute_75 "[${algorithm}]~[compute_90]${not_cusparse}"
                      SCANLAB_DEVICE=emulator SCANLAB_ARCH=75)
  endif()
  add_property_test(${algorithm}.compute_90 "[${algorithm}]${not_cusparse}"
                    SCANLAB_DEVICE=emulator SCANLAB_ARCH=90)
endforeach()
add_property_test(harness "[harness]")

# These two need a GPU, and are skipped without one.
add_property_test(cusparse "[spmv][witness]")
add_property_test(huge "[huge]")
set_tests_properties(properties.huge PROPERTIES RUN_SERIAL ON)

# A build for a real GPU also runs everything there.
if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]+-virtual$")
  add_property_test(gpu "~[huge]" SCANLAB_DEVICE=gpu)
  # The program exits with 3 if this machine has none.
  set_tests_properties(properties.gpu PROPERTIES SKIP_RETURN_CODE 3)
endif()
