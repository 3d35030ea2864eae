add_executable(searched searched.cu)
target_link_libraries(searched PRIVATE scanlab_options)
target_compile_options(searched PRIVATE -Xcompiler=-O0)
set_target_properties(searched PROPERTIES CUDA_ARCHITECTURES 90-virtual)

scanlab_add_test_program(search_tests
  SOURCES litmus_test.cpp memory_model.cpp program_test.cpp reduction_test.cpp
  LIBRARIES scanlab_checkers scanlab_search scanlab_launcher)
set_source_files_properties(memory_model.cpp PROPERTIES COMPILE_OPTIONS -O1)
add_dependencies(search_tests scanlab_emulator searched fault_examples)
set_source_files_properties(program_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "SCANLAB_SEARCHED=\"$<TARGET_FILE:searched>\";SCANLAB_FAULT_EXAMPLES=\"$<TARGET_FILE:fault_examples>\"")

# SEEDS of the CMake function: it runs seeds 5 to 7 in the first test, and reaches 8 in the second.
set(fails_at_8 sh -c [[test "$SCANLAB_SEED" != 8]])
scanlab_add_emulated_test(NAME emulated_test_stops_after_its_seeds COMMAND ${fails_at_8} SEED 5 SEEDS 3)
scanlab_add_emulated_test(NAME emulated_test_names_the_failing_seed COMMAND ${fails_at_8} SEED 5 SEEDS 9)
set_tests_properties(emulated_test_names_the_failing_seed PROPERTIES
                     PASS_REGULAR_EXPRESSION "seed 8 is the first that fails")
