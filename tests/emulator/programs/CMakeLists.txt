# Ordinary CUDA programs, built as PTX alone. The course's are small enough to build for the oldest
# architecture too.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/bin)
file(GLOB sources CONFIGURE_DEPENDS course/*.cu stock/*.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE scanlab_options)
  set(architectures 90-virtual)
  if(source MATCHES "/course/[^/]*$")
    list(APPEND architectures 75-virtual)
  endif()
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${folder} CUDA_ARCHITECTURES "${architectures}")
  target_compile_options(example_${name} PRIVATE -Xcompiler=-O0)
  list(APPEND examples example_${name})
endforeach()
target_link_libraries(example_nvrtc_module PRIVATE CUDA::nvrtc)

scanlab_add_test_program(programs_test SOURCES programs_test.cpp LIBRARIES scanlab_launcher)
target_compile_definitions(programs_test PRIVATE
  SCANLAB_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}" SCANLAB_EXAMPLES="${folder}")
add_dependencies(programs_test scanlab_emulator ${examples})

add_subdirectory(sweep)
