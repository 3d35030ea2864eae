# For every test program that launches kernels.
add_library(scanlab_device_main OBJECT device_main.cpp)
target_link_libraries(scanlab_device_main
  PUBLIC scanlab_emulator_host CUDA::cudart PRIVATE scanlab_options Catch2::Catch2)
target_compile_options(scanlab_device_main PRIVATE -O0)
add_dependencies(scanlab_device_main scanlab_emulator)

scanlab_add_test_program(core_tests OWN_MAIN
  SOURCES arguments_test.cpp device_test.cpp faults_test.cpp half_test.cu operators_test.cpp
          ranges_test.cu reference_test.cpp scratch_test.cpp sort_ranges_test.cu sums.cu
          mistakes.cu debug_build.cu
  LIBRARIES scanlab_device_main)

scanlab_add_test_program(per_thread_test OWN_MAIN
  SOURCES per_thread_test.cpp LIBRARIES scanlab_device_main)
target_compile_definitions(per_thread_test PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)

# With no -Werror, as a user would compile them.
function(scanlab_refuses mistake message)
  string(TOLOWER refused.${mistake} name)
  add_test(NAME ${name}
    COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 --extended-lambda -c
            -o ${name}.o -I${PROJECT_SOURCE_DIR} -D${mistake} ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cu)
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: ${message}")
endfunction()
scanlab_refuses(HOST_COMPARISON "calling a constexpr __host__ function")
scanlab_refuses(HOST_ADDITION "calling a __host__ function")
scanlab_refuses(UNNAMED_RETURN_TYPE "static assertion failed.*must name its return type")
scanlab_refuses(EMPTY_WITHOUT_IDENTITY "static assertion failed.*may be empty.*pass an initial value")
scanlab_refuses(LARGE_ITEM_ON_CUB "static assertion failed.*up to 80 bytes: use the policy optimized")
scanlab_refuses(CUB_WITHOUT_HEADER "static assertion failed.*needs optimized/cub_lookback.cuh")
scanlab_refuses(WRONG_RANGES "static assertion failed.*write device_range.*to a device_array.*with to_host.*cannot be const")

# A debugger's build calls functions that an optimised one inlines, and links them.
add_test(NAME debug_build.links
  COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 -arch=sm_90 -G -rdc=true
          -dlink -o debug_build.o -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/debug_build.cu)
