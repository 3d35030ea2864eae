# What each release promised: the names that its manual shows, and the formats that it stored.
# A release has a folder here, which never changes afterwards. docs/testing.md says how to add one.

find_package(Python3 3.10 COMPONENTS Interpreter)

add_library(release_copies MODULE copies.cpp)
target_include_directories(release_copies SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(release_copies PRIVATE scanlab_options ${CMAKE_DL_LIBS})

scanlab_add_test_program(release_verified NO_CTEST SOURCES verified.cpp LIBRARIES scanlab::testing)

cmake_path(GET CMAKE_COMMAND PARENT_PATH tools)
set(environment
  SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} TOOLS=${tools}
  "PREFIX=${PROJECT_BINARY_DIR}/tests/package/moved here"  # What package.archive unpacks.
  CXX=${CMAKE_CXX_COMPILER} NVCC=${CMAKE_CUDA_COMPILER} TOOLKIT=${CUDAToolkit_BIN_DIR}/..
  EMULATOR=$<TARGET_FILE:scanlab::emulator> COPIES=$<TARGET_FILE:release_copies>
  VERIFIED=$<TARGET_FILE:release_verified>)

foreach(release 0.1)
  foreach(topic names formats)
    add_test(NAME release.${release}.${topic}
             COMMAND ${Python3_EXECUTABLE} -B -m unittest -v tests/release/${topic}_test.py
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(release.${release}.${topic} PROPERTIES FIXTURES_REQUIRED unpacked
      DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>
      ENVIRONMENT "${environment};RELEASE=${CMAKE_CURRENT_SOURCE_DIR}/${release}")
  endforeach()
endforeach()
