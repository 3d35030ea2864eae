# The runtime's interface. On a machine with a GPU, the real runtime answers the same tests.
scanlab_add_test_program(runtime_test OWN_MAIN
  SOURCES control_test.cpp device_test.cpp
          launch_test.cpp memory_test.cpp stream_test.cpp kernels.cu per_thread.cu
  LIBRARIES scanlab_device_main CUDA::cudart ${CMAKE_DL_LIBS})
# Separate compilation registers kernels in another way than the example programs do.
set_target_properties(runtime_test PROPERTIES CUDA_ARCHITECTURES 75 CUDA_SEPARABLE_COMPILATION ON)
set_property(SOURCE per_thread.cu PROPERTY COMPILE_OPTIONS --default-stream=per-thread)
set_property(SOURCE launch_test.cpp PROPERTY COMPILE_DEFINITIONS
             SCANLAB_REAL_RUNTIME="${CUDA_cudart_LIBRARY}")

function(add_subject name source architectures)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE scanlab_options)
  target_compile_options(${name} PRIVATE -UNDEBUG -Xcompiler=-O0,-g1)
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES ${architectures}
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
add_subject(troubles troubles.cu 75-virtual)
add_subject(no_ptx one_kernel.cu 75-real)
add_subject(static_runtime one_kernel.cu 75-virtual)
set_target_properties(static_runtime PROPERTIES CUDA_RUNTIME_LIBRARY Static)

scanlab_add_test_program(emulate_test SOURCES emulate_test.cpp LIBRARIES scanlab_launcher)
add_dependencies(emulate_test scanlab_emulator troubles no_ptx static_runtime)
target_compile_definitions(emulate_test PRIVATE
  SCANLAB_TROUBLES="$<TARGET_FILE:troubles>"
  SCANLAB_TROUBLES_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/troubles.cu"
  SCANLAB_NO_PTX="$<TARGET_FILE:no_ptx>"
  SCANLAB_STATIC_RUNTIME="$<TARGET_FILE:static_runtime>")

# The CMake function. The program itself exits with 0 each time.
set(expect_race ${CMAKE_CURRENT_SOURCE_DIR}/expect_race.sh)
scanlab_add_emulated_test(NAME emulated_race_fails
  COMMAND ${expect_race} "^fault: race" $<TARGET_FILE:troubles> race)
scanlab_add_emulated_test(NAME emulated_race_passes_unchecked COMMAND troubles race NO_CHECKS)
scanlab_add_emulated_test(NAME emulated_test_takes_options SEED 7 SCHEDULE stalling ARCH 80
  COMMAND ${expect_race} "--seed 7 --schedule stalling --arch 80 .*troubles'? -- race$"
          $<TARGET_FILE:troubles> race)
