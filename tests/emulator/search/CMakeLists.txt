add_executable(searched searched.cu)
target_link_libraries(searched PRIVATE scanlab_options)
target_compile_options(searched PRIVATE -Xcompiler=-O0)
set_target_properties(searched PROPERTIES CUDA_ARCHITECTURES 90-virtual)

scanlab_add_test_program(search_tests SOURCES program_test.cpp reduction_test.cpp
  LIBRARIES scanlab_search scanlab_launcher)
add_dependencies(search_tests scanlab_emulator searched fault_examples)
set_source_files_properties(program_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "SCANLAB_SEARCHED=\"$<TARGET_FILE:searched>\";SCANLAB_FAULT_EXAMPLES=\"$<TARGET_FILE:fault_examples>\"")
