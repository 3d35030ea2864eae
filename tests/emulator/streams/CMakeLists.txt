# Whole programs, since the watch on the host's accesses belongs to a process.
foreach(name overlaps hosts)
  add_executable(${name} ${name}.cu)
  target_link_libraries(${name} PRIVATE scanlab_options)
  target_compile_options(${name} PRIVATE -Xcompiler=-O0,-g1)
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES 90-virtual
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

scanlab_add_test_program(streams_test SOURCES streams_test.cpp LIBRARIES scanlab_launcher)
add_dependencies(streams_test scanlab_emulator overlaps hosts)
target_compile_definitions(streams_test PRIVATE
  SCANLAB_OVERLAPS="$<TARGET_FILE:overlaps>" SCANLAB_HOSTS="$<TARGET_FILE:hosts>")
