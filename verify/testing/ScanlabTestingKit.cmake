# Defines scanlab::testing. It is compiled by the project that links it, and only then, so it always
# agrees with that project's compiler and C++ library.

# `root` is the folder that holds verify/testing/detail.
function(scanlab_define_testing root)
  set(sources calls.cpp cases.cpp examine.cpp generators.cpp guarded_memory.cpp inputs.cpp items.cpp
              laws.cpp problem.cpp require.cpp run_options.cpp start.cpp test_case.cpp ties.cpp
              tolerance.cpp verdict.cpp)
  list(TRANSFORM sources PREPEND ${root}/verify/testing/detail/)
  add_library(scanlab_testing STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(scanlab::testing ALIAS scanlab_testing)
  target_include_directories(scanlab_testing PRIVATE ${root})
  # CUDA::cudart is the shared runtime, which is the one that the emulator can stand in for.
  target_link_libraries(scanlab_testing PUBLIC scanlab::reference_cpu CUDA::cudart PRIVATE ${CMAKE_DL_LIBS})
  target_compile_features(scanlab_testing PUBLIC cxx_std_20)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)  # An older CMake does not know nvcc's flag.
    target_compile_features(scanlab_testing INTERFACE cuda_std_20)
  endif()
  # The emulator's reports name source lines.
  target_compile_options(scanlab_testing INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-lineinfo>)
  # It makes and compares every item, so it is optimised a little whatever the build type.
  target_compile_options(scanlab_testing PRIVATE -O1)
  target_compile_definitions(scanlab_testing PRIVATE
    SCANLAB_EMULATOR_PATH="$<TARGET_FILE:scanlab::emulator>")
  # Most of each file's time goes on the same standard headers, so they are compiled together.
  # start.cpp keeps a compile command of its own, from which clang-tidy infers the others.
  set_target_properties(scanlab_testing PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
  set_source_files_properties(${root}/verify/testing/detail/start.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
